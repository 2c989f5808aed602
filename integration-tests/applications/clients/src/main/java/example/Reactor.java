package example;

import java.net.InetSocketAddress;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.client.HttpClient;
import reactor.netty.transport.ProxyProvider;

final class Reactor implements Contract.Client {
  @Override
  public void post(Contract.Call call) throws Exception {
    HttpClient client =
        HttpClient.create()
            .followRedirect(true)
            .resolver(io.netty.resolver.DefaultAddressResolverGroup.INSTANCE);
    InetSocketAddress proxy = call.proxy;
    if (proxy != null) {
      client = client.proxy(spec -> spec.type(ProxyProvider.Proxy.HTTP).address(proxy));
    }
    client
        .post()
        .uri(call.url)
        .send(ByteBufFlux.fromString(Mono.just(call.body)))
        .response(
            (head, body) -> {
              call.status = head.status().code();
              return body.asString().doOnNext(call::piece);
            })
        .then()
        .toFuture()
        .get();
  }
}
