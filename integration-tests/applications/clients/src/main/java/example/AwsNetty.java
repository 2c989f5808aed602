package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import reactor.core.publisher.Flux;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.ProxyConfiguration;

final class AwsNetty implements Contract.Client {
  private final software.amazon.awssdk.http.async.SdkAsyncHttpClient direct =
      NettyNioAsyncHttpClient.create();

  @Override
  public void post(Contract.Call call) throws Exception {
    var client =
        call.proxy == null
            ? direct
            : NettyNioAsyncHttpClient.builder()
                .proxyConfiguration(
                    ProxyConfiguration.builder()
                        .scheme("http")
                        .host("127.0.0.1")
                        .port(call.proxy.getPort())
                        .build())
                .build();
    var request =
        SdkHttpFullRequest.builder()
            .method(SdkHttpMethod.POST)
            .uri(URI.create(call.url))
            .putHeader("Content-Length", "" + call.body.length())
            .build();
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    var body =
        new SdkHttpContentPublisher() {
          @Override
          public Optional<Long> contentLength() {
            return Optional.of((long) call.body.length());
          }

          @Override
          public void subscribe(Subscriber<? super ByteBuffer> subscriber) {
            Flux.just(UTF_8.encode(call.body)).subscribe(subscriber);
          }
        };
    var handler =
        new SdkAsyncHttpResponseHandler() {
          @Override
          public void onHeaders(SdkHttpResponse head) {
            call.status = head.statusCode();
            call.location = head.firstMatchingHeader("location").orElse(null);
          }

          @Override
          public void onStream(Publisher<ByteBuffer> stream) {
            Flux.from(stream)
                .subscribe(
                    piece -> call.piece(UTF_8.decode(piece).toString()),
                    done::completeExceptionally,
                    () -> done.complete(true));
          }

          @Override
          public void onError(Throwable failure) {
            done.completeExceptionally(failure);
          }
        };
    client
        .execute(
            AsyncExecuteRequest.builder()
                .request(request)
                .requestContentPublisher(body)
                .responseHandler(handler)
                .build())
        .get();
    done.get();
  }
}
