package example;

import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

final class Jdk implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    var client =
        HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .proxy(ProxySelector.of(call.proxy))
            .build();
    var request =
        HttpRequest.newBuilder(URI.create(call.url))
            .POST(HttpRequest.BodyPublishers.ofString(call.body))
            .build();
    var handler = HttpResponse.BodyHandlers.ofInputStream();
    var response =
        call.async ? client.sendAsync(request, handler).get() : client.send(request, handler);
    call.status = response.uri().getScheme().equals("https") ? response.statusCode() : -1;
    call.read(response.body());
  }
}
