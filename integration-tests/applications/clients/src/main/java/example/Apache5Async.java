package example;

import java.nio.CharBuffer;
import org.apache.hc.client5.http.async.methods.AbstractCharResponseConsumer;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.async.methods.SimpleRequestProducer;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;

final class Apache5Async implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    try (var client =
        HttpAsyncClients.custom()
            .setProxy(call.proxy == null ? null : new HttpHost("127.0.0.1", call.proxy.getPort()))
            .build()) {
      client.start();
      client
          .execute(
              SimpleRequestProducer.create(
                  SimpleRequestBuilder.post(call.url)
                      .setBody(call.body, ContentType.APPLICATION_JSON)
                      .build()),
              new AbstractCharResponseConsumer<Contract.Call>() {
                @Override
                protected void start(HttpResponse response, ContentType type) {
                  call.status = response.getCode();
                }

                @Override
                protected int capacityIncrement() {
                  return Integer.MAX_VALUE;
                }

                @Override
                protected void data(CharBuffer text, boolean last) {
                  call.piece(text.toString());
                }

                @Override
                protected Contract.Call buildResult() {
                  return call;
                }

                @Override
                public void releaseResources() {}
              },
              null)
          .get();
    }
  }
}
