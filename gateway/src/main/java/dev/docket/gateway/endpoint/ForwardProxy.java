package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.egress.Egress;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Splice;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.server.Router;
import dev.docket.gateway.upstream.Passage;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.text.BadInputException;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Serves clients that were told by {@code HTTP_PROXY} to send everything here. */
public final class ForwardProxy implements Endpoint {
  private final Collection<Route> routes;
  private final boolean providersClosed;
  private final Egress egress;
  private final Endpoint plain;
  private final Services services;
  private boolean disclosed;

  /**
   * Makes the endpoint.
   *
   * @param providersClosed whether a provider may be reached only where calls are metered
   */
  public ForwardProxy(
      Map<String, Route> routes, boolean providersClosed, Egress egress, Services services) {
    this.routes = routes.values();
    this.providersClosed = providersClosed;
    this.egress = egress;
    this.plain = new ViaEndpoint(routes, Set.of(), egress, Egress.PROXIED, services);
    this.services = services;
  }

  /** The target is a whole URL, or for a tunnel a host and a port. */
  @Override
  public void serve(Exchange exchange, String target) {
    boolean tunnel = exchange.request().method().equals(HttpMethod.CONNECT);
    String server = tunnel ? "http://" + target : target.replaceFirst("(//[^/?]*).*", "$1");
    Origin origin;
    try {
      origin = ViaEndpoint.origin(server, "the proxied address");
    } catch (BadInputException e) {
      exchange.reply(Reply.error(400, "bad_request", String.valueOf(e.getMessage())));
      return;
    }
    if (tunnel) {
      Refusal refusal = exchange.isAddressOfGateway(origin) ? null : judge(origin);
      services.commits().then(() -> answer(exchange, origin, refusal));
    } else {
      exchange
          .request()
          .headers()
          .set(Router.VIA_HEADER, origin.toString())
          .set(Passage.HEADER, services.upstreams().usualPassage(origin).encode());
      plain.serve(exchange, "/" + target.substring(server.length()).replaceFirst("^/", ""));
    }
  }

  private @Nullable Refusal judge(Origin origin) {
    Refusal unrecordable = services.guard().refusal();
    if (unrecordable != null) {
      return unrecordable;
    }
    boolean provider =
        Provider.ofHost(origin.host()) != null
            || routes.stream().anyMatch(route -> route.upstream().origin().isSameServer(origin));
    if (provider && providersClosed) {
      return egress.refuse(
          origin.host(),
          origin.port(),
          Egress.TUNNEL,
          "unmeterable",
          "is a model provider, and calls in a tunnel cannot be metered; use the base URL that the"
              + " run sets");
    }
    Refusal refusal = egress.judge(origin.host(), origin.port(), Egress.TUNNEL);
    if (refusal == null && provider && !disclosed) {
      disclosed = true;
      services
          .journal()
          .append(
              new Disclosure(
                  "unmetered-tunnel",
                  "A tunnel was opened to a model provider, first to "
                      + services.secrets().maskName(origin.host())
                      + ". Calls in it are in no total, and no cap or model rule held them."));
    }
    return refusal;
  }

  private void answer(Exchange exchange, Origin origin, @Nullable Refusal refusal) {
    Refusal reason =
        refusal == null && services.commits().failure() != null
            ? services.guard().refusal()
            : refusal;
    if (reason != null) {
      exchange.reply(Reply.refusal(ErrorShape.OPENAI, reason));
      return;
    }
    services
        .upstreams()
        .tunnel(
            origin,
            server -> {
              Channel client =
                  exchange.switchProtocols(
                      new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK));
              if (client == null) {
                exchange.cut();
                Channels.close(server);
              } else {
                Splice.join(client, server);
              }
            },
            cause ->
                exchange.reply(
                    Reply.error(502, "upstream_unreachable", services.secrets().mask(cause))));
  }
}
