package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.CertificatePinner;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

final class OkHttp implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    var client =
        new OkHttpClient.Builder()
            .connectionSpecs(List.of(ConnectionSpec.MODERN_TLS))
            .readTimeout(java.time.Duration.ofMinutes(1))
            .proxy(call.proxy == null ? null : new Proxy(Proxy.Type.HTTP, call.proxy));
    if (System.getProperty("pin") != null) {
      client.certificatePinner(
          new CertificatePinner.Builder().add("localhost", System.getProperty("pin")).build());
    }
    Call sent =
        client
            .build()
            .newCall(
                new Request.Builder()
                    .url(call.url)
                    .post(RequestBody.create(call.body.getBytes(UTF_8)))
                    .build());
    CompletableFuture<Response> later = new CompletableFuture<>();
    if (call.async) {
      sent.enqueue(
          new Callback() {
            @Override
            public void onResponse(Call ignored, Response response) {
              later.complete(response);
            }

            @Override
            public void onFailure(Call ignored, IOException e) {
              later.completeExceptionally(e);
            }
          });
    }
    try (Response response = call.async ? later.get() : sent.execute()) {
      call.status = response.request().isHttps() ? response.code() : -1;
      call.read(response.body().byteStream());
    }
  }
}
