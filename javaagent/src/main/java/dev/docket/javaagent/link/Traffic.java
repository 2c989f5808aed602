package dev.docket.javaagent.link;

import dev.docket.javaagent.join.Ticket;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which requests go through the gateway. */
public final class Traffic {
  private static final int FORBIDDEN = 403;

  private final Link link;
  private final Map<String, Boolean> denied = new ConcurrentHashMap<>();

  public Traffic(Link link) {
    this.link = link;
  }

  /**
   * The detour for one request, or null to leave it alone.
   *
   * @param hasHeader whether the request has, or may yet be given, a header
   */
  public @Nullable Detour divert(
      String method, @Nullable Target target, Predicate<String> hasHeader) {
    if (target == null) {
      return null;
    }
    Link.Address run = link.run();
    for (Link.Address gateway : new Link.Address[] {run, link.outer()}) {
      if (gateway != null && gateway.is(target.host(), target.port())) {
        // A base URL from the environment; or a client that sits on another, and is diverted
        // already.
        Target server =
            target.path().startsWith("/" + gateway.token()) ? gateway.upstreamOf(target) : null;
        return server == null ? null : new Detour(run, server, gateway.equals(run) ? null : target);
      }
    }
    // The gateway answers for a denied host, so that no client needs an error of its own.
    return ModelTraffic.matches(method, target, hasHeader) || isDenied(target)
        ? new Detour(run, target, target)
        : null;
  }

  private boolean isDenied(Target target) {
    Map<String, String> question = Map.of("to", target.origin());
    if (link.ticket().variables().getOrDefault(Ticket.EGRESS_VARIABLE, "").isEmpty()) {
      link.note("host", question);
      return false;
    }
    Boolean known = denied.get(target.origin());
    if (known == null) {
      known = link.post("host", question) == FORBIDDEN;
      denied.put(target.origin(), known);
    }
    return known;
  }

  public boolean isGateway(String host, int port) {
    return link.run().is(host, port);
  }

  public InetSocketAddress gateway() {
    return new InetSocketAddress(link.run().host(), link.run().port());
  }

  /** Whether a URL is one of a run's own, this one's or the outer one's. */
  public boolean leadsToRun(String url) {
    Link.Address outer = link.outer();
    return url.startsWith(link.ticket().url())
        || (outer != null && url.startsWith(outer.ticket().url()));
  }

  /** The Bedrock endpoint that the user chose for the run, if any. */
  public Optional<String> bedrockEndpoint() {
    return Optional.ofNullable(link.ticket().variables().get(Ticket.BEDROCK_VARIABLE));
  }
}
