package example;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ProxyOptions;
import java.util.concurrent.CompletableFuture;

final class VertxClient implements Contract.Client {
  private final Vertx vertx;

  VertxClient() {
    System.setProperty("vertx.disableDnsResolver", "true");
    vertx = Vertx.vertx();
  }

  @Override
  public void post(Contract.Call call) throws Exception {
    HttpClientOptions options = new HttpClientOptions();
    if (call.proxy != null) {
      options.setProxyOptions(
          new ProxyOptions().setHost("127.0.0.1").setPort(call.proxy.getPort()));
    }
    // The method's return type differs between versions 4 and 5.
    HttpClient client =
        (HttpClient)
            Vertx.class
                .getMethod("createHttpClient", HttpClientOptions.class)
                .invoke(vertx, options);
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    vertx.runOnContext(
        start ->
            client
                .request(
                    new RequestOptions()
                        .setMethod(HttpMethod.POST)
                        .setAbsoluteURI(call.url)
                        .setFollowRedirects(true))
                .compose(request -> request.send(call.body))
                .onFailure(done::completeExceptionally)
                .onSuccess(
                    response -> {
                      call.status = response.statusCode();
                      call.location = response.getHeader("location");
                      response
                          .handler(piece -> call.piece(piece.toString()))
                          .endHandler(end -> done.complete(true));
                    }));
    done.get();
    client.close();
  }
}
