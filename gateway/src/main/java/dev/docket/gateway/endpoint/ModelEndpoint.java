package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.call.Call;
import dev.docket.gateway.dialect.Operation;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.relay.Relay;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import dev.docket.gateway.upstream.Passage;
import dev.docket.ledger.text.Secrets;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.util.AsciiString;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Serves one provider's route: it passes free requests on, and makes a call of each billable one.
 */
public final class ModelEndpoint implements Endpoint {
  private static final List<AsciiString> KEY_HEADERS =
      Stream.of("authorization", "x-api-key", "api-key", "x-goog-api-key", "x-amz-security-token")
          .map(AsciiString::cached)
          .toList();

  private final Route route;
  private final Services services;
  private final Map<AsciiString, String> lastKeys = new HashMap<>();

  private final Arrival arrival;

  /** How requests come to this endpoint. */
  enum Arrival {
    /** Under the route's own base URL. */
    BY_BASE_URL,
    /** Addressed to the vendor, for which the user has named another upstream. */
    REDIRECTED,
    /** Addressed to the very server that they go to. */
    ADDRESSED
  }

  public ModelEndpoint(Route route, Services services) {
    this(route, services, Arrival.BY_BASE_URL);
  }

  ModelEndpoint(Route route, Services services, Arrival arrival) {
    this.arrival = arrival;
    this.route = route;
    this.services = services;
  }

  @Override
  public void serve(Exchange exchange, String target) {
    HttpRequest head = exchange.request();
    int query = target.indexOf('?');
    String path = BaseUrl.decode(query < 0 ? target : target.substring(0, query));
    learnKeys(head.headers(), query < 0 ? "" : target.substring(query));
    Operation operation =
        Hazards.isSocket(head)
            ? new Operation(
                Operation.Kind.UNMETERABLE,
                null,
                Passage.form(target.substring(query + 1)).get("model"))
            : Operation.of(head.method().name(), path);
    Refusal refusal = Hazards.of(route, head, path, arrival != Arrival.BY_BASE_URL);
    if (refusal != null) {
      Reply reply =
          Reply.refusal(
              route.provider().errors(),
              refusal.status() == Hazards.USE_HTTP
                  ? refusal
                  : services.calls().deny(route.name(), operation.model(), refusal));
      services.commits().then(() -> exchange.reply(reply));
    } else if (operation.kind() == Operation.Kind.FREE) {
      Tap plain = failure -> failed(failure, route, services.secrets());
      Call background = services.calls().background(route.name(), path);
      forward(
          exchange,
          target,
          exchange.body().retain(),
          background == null ? plain : new PollTap(background, plain));
    } else {
      new ModelExchange(this, exchange, target, path, operation).start();
    }
  }

  /** Keys that were not in the environment are masked from the moment they are seen. */
  private void learnKeys(HttpHeaders headers, String query) {
    for (AsciiString name : KEY_HEADERS) {
      String value = headers.get(name);
      if (value != null && !value.equals(lastKeys.put(name, value))) {
        services
            .secrets()
            .add(value.startsWith("AWS4-") ? "" : value.substring(value.indexOf(' ') + 1));
      }
    }
    if (query.contains("key=")) {
      Arrays.stream(query.split("[?&]"))
          .filter(pair -> pair.startsWith("key="))
          .forEach(pair -> services.secrets().add(pair.substring(4)));
    }
  }

  Route route() {
    return route;
  }

  Services services() {
    return services;
  }

  /** Sends the request on with the given body, which this takes over. */
  void forward(Exchange exchange, String target, ByteBuf body, Tap tap) {
    Origin origin = route.origin(target);
    boolean socket = Hazards.isSocket(exchange.request());
    Passage passage = takePassage(exchange.request().headers(), origin);
    FullHttpRequest request =
        Relay.readdress(
            exchange, origin, arrival == Arrival.ADDRESSED ? target : route.target(target), body);
    String credentials = route.upstream().basicAuthorization();
    if (credentials != null) {
      request.headers().set(HttpHeaderNames.AUTHORIZATION, credentials);
    }
    Passage allowed = services.custody().release(request, origin, passage, services);
    Onward.send(exchange, origin, request, tap, allowed, socket, services);
  }

  private Passage takePassage(HttpHeaders headers, Origin origin) {
    String header = headers.get(Passage.HEADER);
    if (header == null && arrival != Arrival.ADDRESSED) {
      return Passage.NONE;
    }
    headers.remove(Passage.HEADER);
    Passage passage = Passage.parse(header, arrival == Arrival.ADDRESSED);
    if (route.upstream().credentials() != null || route.upstream().query() != null) {
      // The caller does not hold these secrets, so it must not choose who gets to see them.
      return Passage.NONE.with("pins", passage.get("pins"));
    } else if (!passage.get(Onward.FROM_INNER_RUN).isEmpty()) {
      passage = new Passage(passage.fields(), false).with(Onward.FROM_INNER_RUN, "");
    }
    // The client chose its proxy for another host than one on this machine.
    return !passage.exact() && origin.isLoopback() && services.upstreams().outerRun() == null
        ? passage.with("proxy", "")
        : passage;
  }

  /**
   * Keeps the client inside the boundary when it follows a redirect, if that can be done.
   *
   * @return whether it was done
   */
  boolean holdsRedirect(HttpHeaders answer) {
    String location = answer.get(HttpHeaderNames.LOCATION, "");
    if (arrival == Arrival.ADDRESSED && location.matches("/(?!/).*")) {
      // The Java agent sees each hop, but some clients would resolve this against the gateway.
      answer.set(HttpHeaderNames.LOCATION, route.upstream().origin() + location);
    }
    return arrival != Arrival.BY_BASE_URL;
  }

  static Reply failed(Failure failure, Route route, Secrets secrets) {
    int status = failure.kind() == Failure.Kind.STALLED ? 504 : 502;
    return Reply.error(
        route.provider().errors(), status, code(failure), secrets.mask(failure.message()));
  }

  static String code(Failure failure) {
    return "upstream_" + failure.kind().name().toLowerCase(Locale.ROOT);
  }
}
