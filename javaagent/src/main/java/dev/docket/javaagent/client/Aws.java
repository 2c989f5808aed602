package dev.docket.javaagent.client;

import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.link.Detour;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.net.URI;
import java.util.Optional;

/** The AWS SDK's Netty client. Its blocking clients sit on Apache's and the JDK's. */
final class Aws {
  private static final String POOLS =
      "software.amazon.awssdk.http.nio.netty.internal.AwaitCloseChannelPoolMap";

  private final Traffic traffic;

  Aws(Traffic traffic) {
    this.traffic = traffic;
  }

  Library netty() {
    return Library.of(
        "aws-netty",
        Point.before(
            "software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient",
            "execute",
            1,
            this::execute),
        Point.after(POOLS, "shouldUseProxyForHost", 1, this::skipProxy));
  }

  /** A signature covers the host, so the SDK must not learn the gateway's from the environment. */
  Library endpoint() {
    return Library.unlisted(
        "aws-endpoint-variable",
        Point.after(
            "software.amazon.awssdk.utils.internal.SystemSettingUtils",
            "resolveEnvironmentVariable",
            1,
            call -> {
              if ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME"
                  .equals(call.argument(0).orNull(Object.class))) {
                Optional<?> set = call.result().as(Optional.class);
                if (traffic.bedrockEndpoint().isPresent()
                    || (set.isPresent() && traffic.leadsToRun(set.get().toString()))) {
                  call.result(traffic.bedrockEndpoint());
                }
              }
            }));
  }

  private void execute(Invocation call) {
    Live execution = call.argument(0);
    Live request = execution.call("request");
    Target target =
        Target.of(
            request.call("protocol").text().equals("https"),
            request.call("host").text(),
            request.call("port").number(),
            request.call("encodedPath").text());
    Detour detour =
        call.commit(
            traffic.divert(
                request.call("method").text(),
                target,
                name -> request.call("firstMatchingHeader", name).as(Optional.class).isPresent()));
    if (detour == null) {
      return;
    }
    Live pools = call.self().field("pools");
    if (pools.call("shouldUseProxyForHost", detour.server().uri()).isTrue()) {
      Live proxy = pools.field("proxyConfiguration");
      detour.proxy(
          requireNonNullElse(proxy.call("scheme").orNull(String.class), "http"),
          proxy.call("host").text(),
          proxy.call("port").number());
      detour.proxyLogin(
          proxy.call("username").orNull(String.class), proxy.call("password").orNull(String.class));
    }
    Live builder =
        request
            .call("toBuilder")
            .call("protocol", "http")
            .call("host", detour.host())
            .call("port", detour.port());
    detour.headers().forEach((name, value) -> builder.call("putHeader", name, value));
    // The SDK makes one of these for each attempt, and does not look at it again.
    execution.set("request", builder.call("build"));
  }

  private void skipProxy(Invocation call) {
    URI server = call.argument(0).as(URI.class);
    if (traffic.isGateway(String.valueOf(server.getHost()), server.getPort())) {
      call.result(false);
    }
  }
}
