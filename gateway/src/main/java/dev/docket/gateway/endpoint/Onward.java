package dev.docket.gateway.endpoint;

import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.relay.Relay;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Router;
import dev.docket.gateway.upstream.Passage;
import dev.docket.gateway.upstream.Upstreams;
import io.netty.handler.codec.http.FullHttpRequest;

/** Sends a request on to its server, or to the outer run's gateway so that its policy binds too. */
final class Onward {
  /** Marks what an inner run knows to be a model call, whatever its host and path. */
  static final String FROM_INNER_RUN = "innerRun";

  private Onward() {}

  static void send(
      Exchange exchange,
      Origin origin,
      FullHttpRequest request,
      Tap tap,
      Passage passage,
      boolean socket,
      Services services) {
    Upstreams upstreams = services.upstreams().through(passage);
    BaseUrl outer = upstreams.outerRun();
    Origin next = origin;
    if (outer != null) {
      Passage whole = upstreams.passageTo(origin);
      if (!origin.equals(outer.origin())) {
        request
            .headers()
            .set(Router.VIA_HEADER, origin.toString())
            .set(Router.TOKEN_HEADER, outer.path().replace("/", ""));
        whole = passage.exact() ? whole : whole.with(FROM_INNER_RUN, "1");
      }
      if (!whole.fields().isEmpty()) {
        request.headers().set(Passage.HEADER, whole.encode());
      }
      next = outer.origin();
      upstreams = services.upstreams();
    }
    if (socket) {
      SocketRelay.start(exchange, next, request, tap, upstreams, services.commits());
    } else {
      Relay.start(exchange, next, request, tap, upstreams, services.commits());
    }
  }
}
