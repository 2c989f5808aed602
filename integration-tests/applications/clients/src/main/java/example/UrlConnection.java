package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Proxy;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;

final class UrlConnection implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    var connection =
        (HttpsURLConnection)
            URI.create(call.url)
                .toURL()
                .openConnection(
                    call.proxy == null ? Proxy.NO_PROXY : new Proxy(Proxy.Type.HTTP, call.proxy));
    connection.setDoOutput(true);
    call.run(
        () -> {
          connection.getOutputStream().write(call.body.getBytes(UTF_8));
          call.status = connection.getResponseCode();
          call.read(call.status < 400 ? connection.getInputStream() : connection.getErrorStream());
          return call;
        });
  }
}
