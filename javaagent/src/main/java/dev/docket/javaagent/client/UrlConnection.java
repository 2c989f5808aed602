package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.ProxySelector;
import java.net.URL;

/**
 * {@code HttpURLConnection}. A diverted one is handed a connection to the gateway just before it
 * would make its own, so it keeps its class and its URL.
 */
final class UrlConnection {
  private static final String NAME = "jdk-httpurlconnection";

  private final Traffic traffic;

  UrlConnection(Traffic traffic) {
    this.traffic = traffic;
  }

  Library plain() {
    return Library.of(
        NAME,
        Point.before("sun.net.www.protocol.http.HttpURLConnection", "connect", 0, this::connect));
  }

  Library secure() {
    return Library.of(
        NAME,
        Point.before(
            "sun.net.www.protocol.https.AbstractDelegateHttpsURLConnection",
            "connect",
            0,
            this::connect));
  }

  private void connect(Invocation call) {
    Live self = call.self();
    if (self.field("connected").isTrue()) {
      return;
    }
    HttpURLConnection connection = self.as(HttpURLConnection.class);
    URL url = connection.getURL();
    Live headers = self.field("requests");
    String method =
        connection.getDoOutput() && connection.getRequestMethod().equals("GET")
            ? "POST"
            : connection.getRequestMethod();
    Target target = Target.parse(url.toString());
    Detour detour =
        call.commit(
            traffic.divert(method, target, name -> !headers.call("findValue", name).isNull()));
    if (detour != null) {
      Live chosen = self.field("instProxy");
      if (chosen.isNull()) {
        detour.proxy(ProxySelector.getDefault());
      } else {
        detour.proxy(chosen.as(java.net.Proxy.class));
      }
      detour.proxyLogin(Authenticator.getDefault());
      detour.headers().forEach((name, value) -> headers.call("set", name, value));
      open(call, call.type("java.net.URL").create(detour.url(url.getFile())));
    } else if (target != null && traffic.isGateway(target.host(), target.port())) {
      open(call, Live.of(url));
    } else {
      Detour.HEADERS.forEach(name -> headers.call("remove", name));
    }
  }

  private static void open(Invocation call, Live url) {
    Live self = call.self();
    Live http;
    try {
      http =
          call.type("sun.net.www.http.HttpClient")
              .call(
                  "New", url, java.net.Proxy.NO_PROXY, self.call("getConnectTimeout"), true, self);
    } catch (IllegalStateException e) {
      if (e.getCause() instanceof IOException unreachable) {
        call.fail(unreachable);
        return;
      }
      throw e;
    }
    http.call("setReadTimeout", self.call("getReadTimeout"));
    self.set("http", http);
    self.set("ps", http.call("getOutputStream"));
    self.set("connected", true);
  }
}
