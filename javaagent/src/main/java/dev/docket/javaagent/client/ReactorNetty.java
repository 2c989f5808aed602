package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.lang.reflect.Array;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/** Reactor Netty, and so Spring's WebClient and Azure's SDK. */
final class ReactorNetty {
  private static final String PACKAGE = "reactor.netty.http.client.";

  private final Traffic traffic;

  ReactorNetty(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of(
        "reactor-netty",
        Point.before(
            PACKAGE + "HttpClientConnect$HttpClientHandler",
            Point.CONSTRUCTOR,
            1,
            ReactorNetty::ownHeaders),
        Point.before(PACKAGE + "HttpConnectionProvider", "acquire", 4, this::acquire));
  }

  /** A client's headers are shared by all its requests, so each request gets a copy to add to. */
  private static void ownHeaders(Invocation call) {
    Live config = call.argument(0).create(call.argument(0));
    config.set("headers", config.field("headers").call("copy"));
    call.replace(0, config);
  }

  private void acquire(Invocation call) {
    Live request = call.argument(2);
    if (!request.hasField("toURI")
        || !(request.field("toURI").call("getRemoteAddress").as(Object.class)
            instanceof InetSocketAddress)) {
      return;
    }
    Live headers = request.field("defaultHeaders");
    Target target = Target.parse(request.field("toURI").call("toExternalForm").text());
    boolean socket = !request.field("websocketClientSpec").isNull();
    // Callers such as WebClient set their headers only once they are connected.
    Detour detour =
        call.commit(
            traffic.divert(
                request.field("method").text(), target, name -> socket || !name.equals("upgrade")));
    if (detour != null) {
      Live proxy = call.argument(0).field("proxyProvider");
      if (!proxy.isNull()
          && proxy
              .call(
                  "shouldProxy",
                  InetSocketAddress.createUnresolved(
                      detour.server().host(), detour.server().port()))
              .isTrue()) {
        describe(proxy.call("newProxyHandler"), detour);
      }
      detour.headers().forEach((name, value) -> headers.call("set", name, value));
    } else if (target == null || !traffic.isGateway(target.host(), target.port())) {
      Detour.HEADERS.forEach(name -> headers.call("remove", name));
      return;
    }
    Live config = call.argument(0).create(call.argument(0));
    config.set("sslProvider", null);
    config.set("proxyProvider", null);
    Live http11 = call.type("reactor.netty.http.HttpProtocol").field("HTTP11");
    Object protocols = Array.newInstance(http11.as(Enum.class).getDeclaringClass(), 1);
    Array.set(protocols, 0, http11.as(Object.class));
    config.call("protocols", protocols);
    call.replace(0, config);
    call.replace(2, (Supplier<InetSocketAddress>) traffic::gateway);
  }

  private static void describe(Live handler, Detour detour) {
    InetSocketAddress address = handler.call("proxyAddress").as(InetSocketAddress.class);
    detour.proxy(
        handler.call("protocol").text().equals("http") ? "http" : "socks",
        address.getHostString(),
        address.getPort());
    detour.proxyLogin(
        handler.call("username").orNull(String.class),
        handler.hasField("password") ? handler.field("password").orNull(String.class) : null);
  }
}
