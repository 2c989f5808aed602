package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.net.Authenticator;
import java.net.ProxySelector;
import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's {@code HttpClient}, and its WebSocket. A diverted request keeps its URI, and only gives
 * other answers about how to connect.
 */
final class JdkClient {
  private static final String EXCHANGE = "jdk.internal.net.http.MultiExchange";
  private static final String REQUEST = "jdk.internal.net.http.HttpRequestImpl";

  private final Traffic traffic;

  JdkClient(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of(
        "jdk-httpclient",
        Point.after(EXCHANGE, "requestFilters", 1, this::divert),
        Point.after(EXCHANGE, "version", 0, JdkClient::version),
        Point.after(REQUEST, "secure", 0, call -> answer(call, () -> false)),
        Point.after(REQUEST, "proxy", 0, call -> answer(call, () -> null)),
        Point.after(REQUEST, "getAddress", 0, call -> answer(call, traffic::gateway)));
  }

  private void divert(Invocation call) {
    Live request = call.argument(0);
    Live headers = request.call("headers");
    boolean socket = request.call("isWebSocket").isTrue();
    Detour detour =
        call.commit(
            traffic.divert(
                request.call("method").text(),
                Target.parse(request.call("uri").text()),
                name -> name.equals("upgrade") ? socket : first(headers, name) != null));
    if (detour != null) {
      Live client = call.self().field("client");
      detour.proxy(client.field("proxySelector").orNull(ProxySelector.class));
      URI proxy = detour.proxy();
      if (proxy != null && proxy.getScheme().equals("socks")) {
        // This client ignores SOCKS proxies.
        detour.noProxy();
      }
      detour.proxyLogin(client.field("authenticator").orNull(Authenticator.class));
      detour.proxyAuthorization(first(headers, "proxy-authorization"));
      detour.headers().forEach((name, value) -> request.call("setSystemHeader", name, value));
    }
  }

  private static @Nullable String first(Live headers, String name) {
    return headers.call("firstValue", name).call("orElse", (Object) null).orNull(String.class);
  }

  private static void version(Invocation call) {
    if (isDiverted(call.self().field("currentreq"))) {
      call.result(call.result().field("HTTP_1_1"));
    }
  }

  private static void answer(Invocation call, Supplier<@Nullable Object> value) {
    if (isDiverted(call.self())) {
      call.result(value.get());
    }
  }

  private static boolean isDiverted(Live request) {
    Map<?, ?> headers = request.call("getSystemHeadersBuilder").call("map").as(Map.class);
    return Detour.HEADERS.stream().anyMatch(headers::containsKey);
  }
}
