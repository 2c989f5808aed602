package dev.docket.gateway.mcp;

import dev.docket.gateway.endpoint.Services;
import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Verdict;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.relay.Relay;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.ledger.text.BadInputException;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Relays Streamable HTTP of either era, or HTTP+SSE, to a server's URL. */
final class RemoteServer implements Endpoint {
  private static final String POSTBOX = "messages/";

  private final McpServerSpec.Remote server;
  private final Inspector inspector;
  private final Services services;
  private final Map<String, Postbox> postboxes = new HashMap<>();
  private long exchanges;

  /** Where an HTTP+SSE session's messages go, and the stream on which its answers come. */
  private record Postbox(String target, Exchange stream, String session) {}

  RemoteServer(McpServerSpec.Remote server, Inspector inspector, Services services) {
    this.server = server;
    this.inspector = inspector;
    this.services = services;
  }

  @Override
  public void serve(Exchange exchange, String rest) {
    String path = rest.split("\\?", -1)[0];
    Postbox postbox =
        path.startsWith(POSTBOX) ? postboxes.get(path.substring(POSTBOX.length())) : null;
    if (!path.isEmpty() && (postbox == null || postbox.stream().isOver())) {
      exchange.reply(Wire.error(404, "no such path or session"));
      return;
    }
    String stated = exchange.request().headers().get(Wire.SESSION);
    String session =
        postbox != null ? postbox.session() : stated != null ? "=" + stated : "#" + ++exchanges;
    Leg leg = new Leg(session);
    boolean modern = false;
    if (exchange.body().isReadable() || exchange.request().method().equals(HttpMethod.POST)) {
      Verdict verdict = Wire.inspect(exchange, inspector, leg, message -> null);
      if (verdict instanceof Verdict.Refuse refusal) {
        services.commits().then(() -> refuse(exchange, refusal, postbox));
        return;
      }
      modern = verdict instanceof Verdict.Forward forward && Rpc.isModern(forward.message());
    }
    String target = postbox != null ? postbox.target() : target(rest);
    RemoteAnswer tap =
        new RemoteAnswer(
            exchange,
            inspector,
            leg,
            modern,
            services.commits(),
            endpoint -> openPostbox(endpoint, exchange, session));
    Relay.start(
        exchange,
        server.url().origin(),
        request(exchange, target),
        tap,
        services.upstreams(),
        services.commits());
  }

  private static void refuse(Exchange exchange, Verdict.Refuse refusal, @Nullable Postbox postbox) {
    if (postbox != null && refusal.status() == 200) {
      Wire.push(postbox.stream(), List.of(refusal.answer()));
      exchange.reply(Wire.accepted());
    } else {
      exchange.reply(Wire.reply(refusal));
    }
  }

  private String target(String query) {
    String own = server.url().query();
    return server.path() + (own == null ? query : "?" + own + query.replaceFirst("^\\?", "&"));
  }

  private FullHttpRequest request(Exchange exchange, String target) {
    FullHttpRequest request =
        Relay.readdress(
            exchange, server.url().origin(), target, exchange.body().retainedDuplicate());
    request.headers().set(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.IDENTITY);
    String basic = server.url().basicAuthorization();
    if (basic != null) {
      request.headers().set(HttpHeaderNames.AUTHORIZATION, basic);
    }
    server.headers().forEach(request.headers()::set);
    return request;
  }

  /** The address to give the client in place of the server's; null if that is on another origin. */
  private @Nullable String openPostbox(String endpoint, Exchange stream, String session) {
    try {
      URI address =
          new URI(server.url().origin() + server.path()).resolve(new URI(endpoint.strip()));
      if (!BaseUrl.parse(address.toASCIIString(), "the endpoint")
          .origin()
          .equals(server.url().origin())) {
        return null;
      }
      String query = address.getRawQuery() == null ? "" : "?" + address.getRawQuery();
      String id = Wire.randomId();
      postboxes.values().removeIf(postbox -> postbox.stream().isOver());
      postboxes.put(id, new Postbox(address.getRawPath() + query, stream, session));
      // The query stays here, since a server may repeat a configured key in it.
      return stream.request().uri().replaceFirst("/?(\\?.*)?$", "") + "/" + POSTBOX + id;
    } catch (URISyntaxException | BadInputException e) {
      return null;
    }
  }
}
