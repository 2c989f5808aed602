package dev.docket.javaagent.client;

import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.util.Locale;

/** Vert.x 4 and 5, and so Quarkus. A redirect comes back through the same method. */
final class Vertx {
  private static final String CLIENT = "io.vertx.core.http.impl.HttpClientImpl";
  private static final String BASE = "io.vertx.core.http.impl.HttpClientBase";

  private final Traffic traffic;

  Vertx(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of("vertx", release("request", 1, "computeProxyOptions"))
        .or(release("doRequest", 2, "resolveProxyOptions"));
  }

  private Point[] release(String request, int arity, String proxyChoice) {
    return new Point[] {
      Point.before(CLIENT, request, arity, call -> request(call, proxyChoice)),
      Point.after(BASE, proxyChoice, 2, this::skipProxy)
    };
  }

  private void request(Invocation call, String proxyChoice) {
    Live given = call.argument(0);
    Live client = call.self();
    Target target =
        Target.of(
            setting(given, "isSsl", client, "defaultSsl", "ssl").isTrue(),
            setting(given, "getHost", client, "defaultHost", "defaultHost").text(),
            setting(given, "getPort", client, "defaultPort", "defaultPort").number(),
            requireNonNullElse(given.call("getURI").orNull(String.class), "/"));
    // Callers set headers on the request later on.
    Detour detour =
        call.commit(
            traffic.divert(
                given.call("getMethod").text(), target, name -> !name.equals("upgrade")));
    if (detour == null
        && (given.call("getHeaders").isNull() || traffic.isGateway(target.host(), target.port()))) {
      return;
    }
    Live options = given.create(given);
    Live headers = call.type("io.vertx.core.MultiMap").call("caseInsensitiveMultiMap");
    if (!given.call("getHeaders").isNull()) {
      headers.call("addAll", given.call("getHeaders"));
    }
    Detour.HEADERS.forEach(name -> headers.call("remove", name));
    if (detour != null) {
      Live addresses = call.type("io.vertx.core.net.SocketAddress");
      Live proxy =
          client.call(
              proxyChoice,
              given.call("getProxyOptions"),
              addresses.call("inetSocketAddress", detour.server().port(), detour.server().host()));
      if (!proxy.isNull()) {
        detour.proxy(
            proxy.call("getType").text().startsWith("SOCKS")
                ? "socks"
                : proxy.call("getType").text().toLowerCase(Locale.ROOT),
            proxy.call("getHost").text(),
            proxy.call("getPort").number());
        detour.proxyLogin(
            proxy.call("getUsername").orNull(String.class),
            proxy.call("getPassword").orNull(String.class));
      }
      detour.headers().forEach((name, value) -> headers.call("set", name, value));
      options
          .call("setHost", detour.host())
          .call("setPort", detour.port())
          .call("setSsl", false)
          .call("setServer", addresses.call("inetSocketAddress", detour.port(), detour.host()));
    }
    call.replace(0, options.call("setHeaders", headers));
  }

  /** A request's own setting, or else its client's, which version 4 keeps in its options. */
  private static Live setting(
      Live request, String getter, Live client, String field, String option) {
    Live own = request.call(getter);
    return !own.isNull()
        ? own
        : client.hasField(field) ? client.field(field) : client.field("options").field(option);
  }

  private void skipProxy(Invocation call) {
    Live server = call.argument(1);
    if (!server.isNull()
        && server.call("isInetSocket").isTrue()
        && traffic.isGateway(server.call("host").text(), server.call("port").number())) {
      call.result(null);
    }
  }
}
