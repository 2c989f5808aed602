package example;

import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.StringEntity;

final class Apache5 implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    HttpPost request = new HttpPost(call.url);
    request.setEntity(new StringEntity(call.body));
    try (var client =
        HttpClients.custom()
            .setProxy(call.proxy == null ? null : new HttpHost("127.0.0.1", call.proxy.getPort()))
            .build()) {
      call.run(
          () ->
              client.execute(
                  request,
                  response -> {
                    call.status = response.getCode();
                    call.read(response.getEntity().getContent());
                    return call;
                  }));
    }
  }
}
