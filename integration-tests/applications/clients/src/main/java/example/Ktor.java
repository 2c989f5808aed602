package example;

import io.ktor.client.HttpClient;
import io.ktor.client.HttpClientKt;
import io.ktor.client.engine.cio.CIO;
import io.ktor.client.request.HttpRequestBuilder;
import io.ktor.client.request.HttpRequestKt;
import io.ktor.client.statement.HttpResponse;
import io.ktor.client.statement.HttpStatement;
import io.ktor.http.ContentType;
import io.ktor.http.HttpMethod;
import io.ktor.http.content.TextContent;
import io.ktor.utils.io.jvm.javaio.BlockingKt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Proxy;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;

final class Ktor implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    try (HttpClient client =
        HttpClientKt.HttpClient(
            CIO.INSTANCE,
            config -> {
              config.engine(
                  engine -> {
                    engine.setProxy(
                        call.proxy == null ? null : new Proxy(Proxy.Type.HTTP, call.proxy));
                    return Unit.INSTANCE;
                  });
              return Unit.INSTANCE;
            })) {
      HttpRequestBuilder request = new HttpRequestBuilder();
      HttpRequestKt.url(request, call.url);
      request.setMethod(HttpMethod.Companion.getPost());
      request.setBody(
          new TextContent(call.body, ContentType.Companion.parse("application/json"), null));
      HttpStatement statement = new HttpStatement(request, client);
      BuildersKt.<Object>runBlocking(
          EmptyCoroutineContext.INSTANCE,
          (scope, next) ->
              statement.execute(
                  (HttpResponse response, Continuation<? super Object> unused) ->
                      read(response, call),
                  next));
    }
  }

  @SuppressWarnings("deprecation")
  private static Object read(HttpResponse response, Contract.Call call) {
    call.status = response.getStatus().getValue();
    call.location = response.getHeaders().get("location");
    try {
      call.read(BlockingKt.toInputStream(response.getRawContent(), null));
      return call;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
