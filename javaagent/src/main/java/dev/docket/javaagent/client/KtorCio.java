package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.net.ProxySelector;

/** Ktor's own engine. Its other engines sit on clients that have hooks of their own. */
final class KtorCio {
  private static final String ENGINE = "io.ktor.client.engine.cio.CIOEngine";

  private final Traffic traffic;

  KtorCio(Traffic traffic) {
    this.traffic = traffic;
  }

  Library library() {
    return Library.of(
        "ktor-cio",
        Point.before(ENGINE, "execute", 2, this::execute),
        Point.before(
            ENGINE,
            "selectEndpoint",
            Point.ANY,
            call -> {
              if (isGateway(call.argument(0))) {
                call.replace(1, null);
              }
            }),
        Point.after(
                "io.ktor.client.engine.cio.Proxy_jvmKt",
                "lookupGlobalProxy",
                1,
                call -> {
                  if (isGateway(call.argument(0))) {
                    call.result(null);
                  }
                })
            .optional());
  }

  private boolean isGateway(Live url) {
    return traffic.isGateway(url.call("getHost").text(), url.call("getPort").number());
  }

  private void execute(Invocation call) {
    Live data = call.argument(0);
    // A coroutine that resumes enters its method again, with null arguments.
    if (data.isNull()) {
      return;
    }
    Live url = data.call("getUrl");
    Live given = data.call("getHeaders");
    boolean socket = url.text().startsWith("ws");
    Detour detour =
        call.commit(
            traffic.divert(
                data.call("getMethod").call("getValue").text(),
                Target.parse(url.text()),
                name -> name.equals("upgrade") ? socket : given.call("contains", name).isTrue()));
    if (detour == null) {
      return;
    }
    Live proxy = call.self().field("proxy");
    if (proxy.isNull()) {
      detour.proxy(ProxySelector.getDefault());
    } else {
      detour.proxy(proxy.as(java.net.Proxy.class));
    }
    detour.proxyAuthorization(given.call("get", "Proxy-Authorization").orNull(String.class));
    Live headers = call.type("io.ktor.http.HeadersBuilder").create(8);
    headers.call("appendAll", given);
    detour.headers().forEach((name, value) -> headers.call("set", name, value));
    String address = detour.url(url.call("getEncodedPathAndQuery").text());
    Live moved =
        call.type("io.ktor.http.URLUtilsKt")
            .call("Url", socket ? address.replaceFirst("http", "ws") : address);
    call.replace(
        0,
        data.create(
            moved,
            data.call("getMethod"),
            headers.call("build"),
            data.call("getBody"),
            data.call("getExecutionContext"),
            data.call("getAttributes")));
  }
}
