package dev.docket.gateway.ops;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.Throttle;
import dev.docket.gateway.server.Listener;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.server.Router;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * {@code /docket/healthz}, {@code readyz} and {@code metrics}: the only paths that need no token.
 */
public final class Probes {
  private static final Map<String, Integer> BREAKER_STATES =
      Map.of("closed", 0, "half_open", 1, "open", 2);

  private final Site site;
  private final CountingJournal journal;
  private final Admission admission;
  private final Throttle throttle;
  private final LedgerGuard guard;
  private final long started = System.nanoTime();

  /**
   * Where the run is recorded.
   *
   * @param minFreeBytes the room on that volume below which the run is not ready
   */
  public record Site(Supplier<String> session, Path directory, long minFreeBytes) {}

  public Probes(
      Site site,
      CountingJournal journal,
      Admission admission,
      Throttle throttle,
      LedgerGuard guard) {
    this.site = site;
    this.journal = journal;
    this.admission = admission;
    this.throttle = throttle;
    this.guard = guard;
  }

  /** Serves the three paths on a router. */
  public void mount(Router router, Listener listener) {
    router.expose("/docket/healthz", this::health);
    router.expose("/docket/readyz", this::readiness);
    router.expose("/docket/metrics", () -> metrics(router.requests(), listener));
  }

  private Reply health() {
    return Reply.json(
        200,
        Json.object()
            .put("breached", admission.breach().getNow(null))
            .put("events", journal.events())
            .put("session", site.session().get())
            .put("status", "ok")
            .put("uptime_seconds", Duration.ofNanos(System.nanoTime() - started).toSeconds()));
  }

  private Reply readiness() {
    List<String> reasons = new ArrayList<>();
    Refusal evidence = guard.current();
    if (evidence != null) {
      reasons.add(evidence.message());
    }
    long free = site.directory().toFile().getUsableSpace();
    if (free < site.minFreeBytes()) {
      reasons.add("the ledger's volume has " + free + " bytes free, below min_free_bytes");
    }
    throttle.breakers().values().stream()
        .map(Breaker::refusal)
        .filter(Objects::nonNull)
        .forEach(refusal -> reasons.add(refusal.message()));
    JsonObject body =
        Json.object()
            .put("free_bytes", free)
            .put("ready", reasons.isEmpty())
            .put("session", site.session().get());
    return reasons.isEmpty()
        ? Reply.json(200, body)
        : Reply.json(503, body.put("reason", String.join("; ", reasons)));
  }

  private Reply metrics(long requests, Listener listener) {
    StringBuilder text = new StringBuilder();
    metric(text, "boundary_requests_total", "Requests that reached the gateway.", requests);
    metric(text, "model_calls_total", "Billed model calls.", journal.count(ModelResponse.TYPE));
    metric(
        text,
        "model_denied_total",
        "Model calls that Docket refused.",
        journal.count(ModelDenied.TYPE));
    metric(text, "model_errors_total", "Model calls that failed.", journal.count(ModelError.TYPE));
    metric(
        text,
        "cache_hits_total",
        "Calls answered from the response cache.",
        journal.count(ModelResponse.REPLAYED));
    metric(
        text, "tool_calls_total", "Tool calls, observed or asserted.", journal.count("tool.call"));
    metric(text, "rate_limited_total", "Calls refused by a rate limit.", throttle.rate().refused());
    metric(text, "tokens_total", "Input plus output tokens.", admission.spent().tokens());
    metric(text, "events_total", "Events in the ledger.", journal.events());
    metric(text, "ledger_bytes", "The size of the ledger.", journal.bytes());
    metric(
        text,
        "ledger_degraded",
        "1 while the ledger cannot be written.",
        guard.isUnwritable() ? 1 : 0);
    metric(text, "cost_usd", "Dollars spent.", admission.spent().usd().usd().toPlainString());
    metric(
        text,
        "held_usd",
        "Dollars held by calls in flight.",
        admission.held().usd().usd().toPlainString());
    metric(text, "calls_unsettled", "Calls that wait or are in flight.", admission.unsettled());
    metric(text, "connections", "Open connections from clients.", listener.connections());
    metric(text, "request_bytes", "Request bodies in memory.", listener.bodyBytes());
    int worst =
        throttle.breakers().values().stream()
            .mapToInt(breaker -> BREAKER_STATES.getOrDefault(breaker.state(), 0))
            .max()
            .orElse(0);
    metric(
        text, "breaker_state", "The worst of the breakers: 0 closed, 1 half open, 2 open.", worst);
    return new Reply(200, Map.of(), "text/plain; version=0.0.4; charset=utf-8", text.toString());
  }

  private static void metric(StringBuilder text, String shortName, String help, Object value) {
    String name = "docket_" + shortName;
    text.append("# HELP ").append(name).append(' ').append(help);
    text.append("\n# TYPE ")
        .append(name)
        .append(name.endsWith("_total") ? " counter\n" : " gauge\n");
    text.append(name).append(' ').append(value).append('\n');
  }
}
