package dev.docket.javaagent.client;

import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.util.List;

/** Jetty's client. A request keeps its URI, and is queued for another destination. */
final class Jetty {
  private final Traffic traffic;

  Jetty(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of(
        "jetty",
        Point.after("org.eclipse.jetty.client.HttpClient", "createOrigin", 2, this::divert),
        Point.after("org.eclipse.jetty.client.ProxyConfiguration", "match", 1, this::skipProxy));
  }

  private void divert(Invocation call) {
    Live request = call.argument(0);
    Live origin = call.result();
    Live headers = request.field("headers");
    Target target =
        target(origin, requireNonNullElse(request.call("getPath").orNull(String.class), "/"));
    Detour detour =
        call.commit(
            traffic.divert(
                request.call("getMethod").text(),
                target,
                name -> headers.call("contains", name).isTrue()));
    if (detour == null) {
      if (!traffic.isGateway(target.host(), target.port())) {
        Detour.HEADERS.forEach(name -> headers.call("remove", name));
      }
      return;
    }
    Target server = detour.server();
    Live proxy =
        call.self()
            .call("getProxyConfiguration")
            .call(
                "match",
                origin.create(server.tls() ? "https" : "http", server.host(), server.port()));
    if (!proxy.isNull()) {
      Live address = proxy.call("getAddress");
      detour.proxy(
          proxy.isA("Socks5Proxy") || proxy.isA("Socks4Proxy")
              ? "socks"
              : proxy.call("isSecure").isTrue() ? "https" : "http",
          address.call("getHost").text(),
          address.call("getPort").number());
    }
    detour.headers().forEach((name, value) -> headers.call("put", name, value));
    Live protocol = origin.call("getProtocol");
    if (!protocol.isNull()) {
      boolean http1 = protocol.call("getProtocols").as(List.class).contains("http/1.1");
      protocol = protocol.create(List.of(http1 ? "http/1.1" : "h2c"), false);
    }
    call.result(
        origin.create("http", detour.host(), detour.port(), origin.call("getTag"), protocol));
  }

  private static Target target(Live origin, String path) {
    Live address = origin.call("getAddress");
    return Target.of(
        origin.call("getScheme").text().endsWith("s"),
        address.call("getHost").text(),
        address.call("getPort").number(),
        path);
  }

  private void skipProxy(Invocation call) {
    Target target = target(call.argument(0), "/");
    if (traffic.isGateway(target.host(), target.port())) {
      call.result(null);
    }
  }
}
