package dev.docket.javaagent.client;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Apache HttpClient 4 and 5, blocking and not. Each hop is given a route to the gateway. */
final class Apache {
  private static final Names FOUR =
      new Names("org.apache.http.conn.routing.HttpRoute", "org.apache.http.auth.AuthScope");
  private static final Names FIVE =
      new Names(
          "org.apache.hc.client5.http.HttpRoute", "org.apache.hc.client5.http.auth.AuthScope");

  private static final String DIVERTED = "docket.diverted";

  private final Traffic traffic;

  private record Names(String route, String authScope) {}

  Apache(Traffic traffic) {
    this.traffic = traffic;
  }

  Library classic4() {
    return Library.of(
        "apache-httpclient-4",
        Point.before(
            "org.apache.http.impl.execchain.MainClientExec",
            "execute",
            4,
            call ->
                reroute(
                    call,
                    FOUR,
                    call.argument(0),
                    call.argument(1),
                    call.argument(2),
                    route -> call.replace(0, route))));
  }

  Library async4() {
    return Library.of(
        "apache-httpasyncclient-4",
        Point.after(
            "org.apache.http.impl.nio.client.MainClientExec",
            "prepareRequest",
            2,
            call -> {
              Live handler = call.argument(1);
              reroute(
                  call,
                  FOUR,
                  handler.call("getRoute"),
                  handler.call("getCurrentRequest"),
                  call.argument(0).call("getLocalContext"),
                  route -> {
                    handler.call("releaseConnection");
                    handler.call("setRoute", route);
                  });
            }));
  }

  Library classic5() {
    return Library.of(
        "apache-httpclient-5",
        Point.before(
            "org.apache.hc.client5.http.impl.classic.ConnectExec",
            "execute",
            3,
            call -> rescope(call, 1)));
  }

  Library async5() {
    return Library.of(
        "apache-httpclient-5-async",
        Point.before(
            "org.apache.hc.client5.http.impl.async.AsyncConnectExec",
            "execute",
            5,
            call -> rescope(call, 2)));
  }

  private void rescope(Invocation call, int index) {
    Live scope = call.argument(index);
    Live context = scope.field("clientContext");
    Live runtime = scope.field("execRuntime");
    reroute(
        call,
        FIVE,
        scope.field("route"),
        call.argument(0),
        context,
        route -> {
          Live id = scope.field("exchangeId");
          Live original = scope.field("originalRequest");
          call.replace(
              index,
              scope.hasField("scheduler")
                  ? scope.create(
                      id,
                      route,
                      original,
                      scope.field("cancellableDependency"),
                      context,
                      runtime,
                      scope.field("scheduler"),
                      scope.field("execCount"))
                  : scope.create(id, route, original, runtime, context));
        });
    // After a redirect to the same host, the client may still hold the last hop's connection.
    boolean diverted = !call.argument(index).as(Object.class).equals(scope.as(Object.class));
    if (diverted != context.call("getAttribute", DIVERTED).isTrue()) {
      context.call("setAttribute", DIVERTED, diverted);
      runtime.call("releaseEndpoint");
    }
  }

  private void reroute(
      Invocation call, Names names, Live route, Live request, Live context, Consumer<Live> use) {
    Live host = route.call("getTargetHost");
    String resource =
        names.equals(FOUR)
            ? request.call("getRequestLine").call("getUri").text()
            : request.call("getRequestUri").text();
    Target target =
        Target.of(
            host.call("getSchemeName").text().equalsIgnoreCase("https"),
            host.call("getHostName").text(),
            host.call("getPort").number(),
            resource);
    Detour detour =
        call.commit(
            traffic.divert(
                request.call("getMethod").text(),
                target,
                name -> request.call("containsHeader", name).isTrue()));
    if (detour != null) {
      Live proxy = route.call("getProxyHost");
      if (!proxy.isNull()) {
        detour.proxy(
            proxy.call("getSchemeName").text(),
            proxy.call("getHostName").text(),
            proxy.call("getPort").number());
        login(detour, names, call.type(names.authScope()).create(proxy), context);
      }
      detour.headers().forEach((name, value) -> request.call("setHeader", name, value));
    } else if (!traffic.isGateway(target.host(), target.port())) {
      Detour.HEADERS.forEach(name -> request.call("removeHeaders", name));
      return;
    }
    InetSocketAddress gateway = traffic.gateway();
    use.accept(
        call.type(names.route()).create(host.create(gateway.getHostString(), gateway.getPort())));
  }

  private static void login(Detour detour, Names names, Live scope, Live context) {
    Live provider = context.call("getCredentialsProvider");
    Live login =
        provider.isNull()
            ? provider
            : names.equals(FOUR)
                ? provider.call("getCredentials", scope)
                : provider.call("getCredentials", scope, context);
    if (login.isA("UsernamePasswordCredentials")) {
      Object password = login.call("getPassword").orNull(Object.class);
      detour.proxyLogin(
          login.call("getUserName").text(),
          password instanceof char[] letters ? new String(letters) : (String) password);
    }
  }
}
