package dev.docket.gateway.endpoint;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.dialect.Operation;
import dev.docket.gateway.egress.Egress;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.server.Router;
import dev.docket.gateway.upstream.Passage;
import dev.docket.ledger.text.BadInputException;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves requests that were addressed to another server, which a header names: those that the Java
 * agent diverted, and those of a run inside this one.
 */
public final class ViaEndpoint implements Endpoint {
  private static final Pattern SLASHES = Pattern.compile("/+");
  private static final Pattern LAST_DOT = Pattern.compile("\\.(:\\d+)?$");
  private static final Pattern GEMINI_METHOD = Pattern.compile(".*/models/[^/]+:\\w+");
  private static final Pattern ABSOLUTE = Pattern.compile("^/?(?i:https?)://[^/]*");

  private final Map<String, Route> routes;
  private final Set<String> overridden;
  private final Egress egress;
  private final String kind;
  private final Services services;

  /**
   * Makes the endpoint.
   *
   * @param overridden the routes that {@code --upstream} named, which take their vendor's calls
   */
  public ViaEndpoint(
      Map<String, Route> routes,
      Set<String> overridden,
      Egress egress,
      String kind,
      Services services) {
    this.kind = kind;
    this.routes = routes;
    this.overridden = overridden;
    this.egress = egress;
    this.services = services;
  }

  @Override
  public void serve(Exchange exchange, String given) {
    HttpHeaders headers = exchange.request().headers();
    Origin origin;
    try {
      origin = origin(headers.get(Router.VIA_HEADER, ""), Router.VIA_HEADER);
    } catch (BadInputException e) {
      exchange.reply(Reply.error(400, "bad_request", String.valueOf(e.getMessage())));
      return;
    }
    headers.remove(Router.VIA_HEADER).set(HttpHeaderNames.HOST, origin.authority());
    // A client that expected a proxy sends the whole URL.
    String target = ABSOLUTE.matcher(given).replaceFirst("");
    BaseUrl outer = services.upstreams().outerRun();
    String[] segments = SLASHES.split(target, 4);
    Provider vendor = Provider.ofHost(origin.host());
    if (outer != null
        && outer.origin().equals(origin)
        && segments.length == 4
        && routes.containsKey(segments[2])) {
      // The application took the outer run's base URL from its environment.
      new ModelEndpoint(requireNonNull(routes.get(segments[2])), services)
          .serve(exchange, "/" + segments[3]);
    } else if (vendor != null && overridden.contains(vendor.name())) {
      new ModelEndpoint(
              requireNonNull(routes.get(vendor.name())), services, ModelEndpoint.Arrival.REDIRECTED)
          .serve(exchange, target);
    } else {
      serve(exchange, origin, vendor, target);
    }
  }

  /** A server's address, without the dot that may end a host's name. */
  static Origin origin(String url, String what) {
    return BaseUrl.parse(LAST_DOT.matcher(url).replaceFirst("$1"), what).origin();
  }

  private void serve(Exchange exchange, Origin origin, @Nullable Provider vendor, String target) {
    HttpRequest head = exchange.request();
    String path = BaseUrl.decode(target.split("\\?", 2)[0]);
    Provider api = api(path);
    Provider known = routed(origin, path, api);
    Passage passage = Passage.parse(head.headers().get(Passage.HEADER), true);
    boolean model =
        vendor != null
            || !passage.get(Onward.FROM_INNER_RUN).isEmpty()
            || (services.custody().guardsRoutes()
                && routes.values().stream()
                    .anyMatch(route -> route.upstream().origin().isSameServer(origin)))
            || Hazards.isSocket(head)
            || isModelCall(exchange, path);
    // The run's own routes lead to their servers whatever [egress] says.
    boolean exempt =
        model && (known != null || egress.rules().allows(origin.host(), origin.port()));
    Refusal refusal = exempt ? null : services.guard().refusal();
    if (!exempt && refusal == null) {
      refusal = egress.judge(origin.host(), origin.port(), kind);
    }
    if (refusal != null) {
      Reply reply = Reply.refusal(api.errors(), refusal);
      services.commits().then(() -> exchange.reply(reply));
      return;
    }
    Provider provider =
        vendor != null
            ? vendor
            : known != null
                ? known
                : new Provider(
                    services.secrets().maskName(origin.host()),
                    null,
                    "",
                    "",
                    List.of(),
                    api.priceLists(),
                    api.errors());
    Route route = Route.to(provider, new BaseUrl(origin, "", null, null), true);
    ModelEndpoint endpoint = new ModelEndpoint(route, services, ModelEndpoint.Arrival.ADDRESSED);
    if (model) {
      endpoint.serve(exchange, target);
    } else {
      endpoint.forward(
          exchange,
          target,
          exchange.body().retain(),
          failure -> ModelEndpoint.failed(failure, route, services.secrets()));
    }
  }

  /** The provider whose route leads to a server. Of several, the one whose API the path is in. */
  private @Nullable Provider routed(Origin origin, String path, Provider api) {
    Provider found = null;
    for (Route route : routes.values()) {
      if (route.upstream().origin().isSameServer(origin)
          && path.startsWith(route.upstream().path())
          && (found == null || route.provider().equals(api))) {
        found = route.provider();
      }
    }
    return found;
  }

  private static Provider api(String path) {
    if (path.contains("/model/")) {
      return Provider.BEDROCK;
    } else if (path.endsWith("/messages")) {
      return Provider.ANTHROPIC;
    }
    return GEMINI_METHOD.matcher(path).matches() ? Provider.GEMINI : Provider.OPENAI;
  }

  /** Other services use some of the same paths, but their requests name no model. */
  private static boolean isModelCall(Exchange exchange, String path) {
    Operation operation = Operation.of(exchange.request().method().name(), path);
    try {
      return operation.kind() == Operation.Kind.METERED
          && (operation.model() != null
              || path.contains("/chat/completions")
              || path.contains("/audio/")
              || RequestBodies.read(exchange).model() != null);
    } catch (BadInputException e) {
      // It is refused as a model call, with the reason.
      return true;
    }
  }
}
