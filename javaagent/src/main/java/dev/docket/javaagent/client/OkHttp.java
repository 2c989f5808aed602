package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.net.ProxySelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * OkHttp 4 and 5. The application's interceptors, its cookies and its redirects see the real URL.
 */
final class OkHttp {
  private static final int DNS = 2;
  private static final int SOCKETS = 3;
  private static final int PROXY = 8;
  private static final int SPECS = 10;

  private final Traffic traffic;

  OkHttp(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of(
        "okhttp",
        Point.before(
            "okhttp3.internal.connection.RealCall",
            "enterNetworkInterceptorExchange",
            Point.ANY,
            this::plan),
        Point.before("okhttp3.Address", Point.CONSTRUCTOR, 12, this::address),
        Point.before("okhttp3.internal.http.RealInterceptorChain", "proceed", 1, this::send)
            .then(OkHttp::restore));
  }

  private @Nullable Detour divert(Invocation call) {
    Live request = call.argument(0);
    return call.commit(
        traffic.divert(
            request.call("method").text(),
            Target.parse(request.call("url").text()),
            name -> !request.call("header", name).isNull()));
  }

  private static Live readdress(Live request, Detour detour) {
    Live url =
        request
            .call("url")
            .call("newBuilder")
            .call("scheme", "http")
            .call("host", detour.host())
            .call("port", detour.port())
            .call("build");
    return request.call("newBuilder").call("url", url);
  }

  /** Each hop plans its connection from the request before the lower interceptors run. */
  private void plan(Invocation call) {
    Detour detour = divert(call);
    if (detour != null) {
      call.replace(0, readdress(call.argument(0), detour).call("build"));
    }
  }

  /** The gateway is reached directly and in clear text, whatever the client is set up for. */
  private void address(Invocation call) {
    if (traffic.isGateway(call.argument(0).text(), call.argument(1).number())) {
      call.replace(DNS, call.type("okhttp3.Dns").field("SYSTEM"));
      call.replace(SOCKETS, javax.net.SocketFactory.getDefault());
      call.replace(PROXY, java.net.Proxy.NO_PROXY);
      call.replace(
          SPECS, List.of(call.type("okhttp3.ConnectionSpec").field("CLEARTEXT").as(Object.class)));
    }
  }

  private void send(Invocation call) {
    Live chain = call.self();
    Live next =
        Live.of(chain.field("interceptors").as(List.class).get(chain.field("index").number()));
    Detour detour = next.isA("ConnectInterceptor") ? divert(call) : null;
    if (detour == null) {
      return;
    }
    Live request = call.argument(0);
    // Since 5.4 an interceptor can change these settings for one call.
    Live settings =
        chain.hasField("certificatePinner") ? chain : chain.field("call").field("client");
    if (settings.field("proxy").isNull()) {
      detour.proxy(settings.field("proxySelector").as(ProxySelector.class));
    } else {
      detour.proxy(settings.field("proxy").as(java.net.Proxy.class));
    }
    if (detour.proxy() != null) {
      Live login =
          settings.field("proxyAuthenticator").call("authenticate", null, challenge(call, request));
      detour.proxyAuthorization(
          login.isNull() ? null : login.call("header", "Proxy-Authorization").orNull(String.class));
    }
    if (detour.server().tls()) {
      List<?> pins =
          settings
              .field("certificatePinner")
              .call("findMatchingPins", detour.server().host().replaceAll("[\\[\\]]", ""))
              .as(List.class);
      detour.pins(pins.stream().map(Object::toString).toList());
    }
    Live builder = readdress(request, detour);
    detour.headers().forEach((name, value) -> builder.call("header", name, value));
    call.keep(request);
    call.replace(0, builder.call("build"));
  }

  /** The made-up answer with which OkHttp itself asks for a proxy's credentials in advance. */
  private static Live challenge(Invocation call, Live request) {
    return call.type("okhttp3.Response$Builder")
        .create()
        .call("request", request)
        .call("protocol", call.type("okhttp3.Protocol").field("HTTP_1_1"))
        .call("code", 407)
        .call("message", "Preemptive Authenticate")
        .call("header", "Proxy-Authenticate", "OkHttp-Preemptive")
        .call("build");
  }

  private static void restore(Invocation call) {
    if (!call.kept().isNull()) {
      Live response = call.result().call("newBuilder").call("request", call.kept());
      if (call.kept().call("method").text().equals("GET")) {
        // OkHttp's cache cannot store an https answer that has no handshake.
        response.call("addHeader", "Cache-Control", "no-store");
      }
      call.result(response.call("build"));
    }
  }
}
