package dev.docket.verify;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.PolicyApplied;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.CacheHits;
import dev.docket.ledger.receipt.ReceiptFormat;
import dev.docket.ledger.receipt.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What must hold of a receipt whose ledger another program wrote. Each method gives the stated
 * value with the facts that v1 defines laid over it, so that members which v1 leaves open compare
 * equal.
 */
final class ForeignFacts {
  private static final Map<String, List<String>> SUMMARIES =
      Map.of(
          "model_calls", List.of("count", "by_provider", "denied", "errors"),
          "tools", List.of("calls", "names", "failures"),
          "files", List.of("changed", "added", "modified", "removed", "violations", "top_paths"),
          "network", List.of("tunnels_allowed", "tunnels_denied"),
          "caps", List.of("exceeded", "warnings"),
          "ledger", List.of("format", "genesis"),
          "appendix", List.of("proof_included"));

  private static final String FAULTS = "x-docket.fault";

  private ForeignFacts() {}

  /** Keeps the data of the first of each event that a receipt quotes. */
  static void keep(Entry event, JsonObject kept) {
    boolean quoted =
        event.is(SessionStart.TYPE)
            || event.is(PolicyApplied.TYPE)
            || event.is(SessionEnd.TYPE)
            || event.is(FAULTS);
    if (quoted && !Asserted.marks(event.data()) && !kept.get(event.type()).exists()) {
      kept.put(event.type(), event.data());
    }
  }

  static JsonObject expected(JsonObject facts, JsonObject events, JsonObject stated) {
    JsonObject expected = stated.without().put("event_counts", facts.get("event_counts"));
    SUMMARIES.forEach(
        (name, members) -> expected.put(name, overlay(stated.get(name), facts.get(name), members)));
    Json start = events.get(SessionStart.TYPE);
    JsonObject session = overlay(stated.get("session"), start, List.of("argv", "cwd", "host"));
    session.put("id", start.get("session_id").or(session.get("id"))).put("recovered", Json.ABSENT);
    expected
        .put(
            "session",
            overlay(
                session,
                events.get(SessionEnd.TYPE),
                List.of("exit_code", "duration_seconds", "breached", "interrupted")))
        .put(
            "policy",
            overlay(
                stated.get("policy"),
                events.get(PolicyApplied.TYPE),
                List.of("name", "digest", "document")))
        .put("label", start.get("label").exists() ? start.get("label") : stated.get("label"))
        .put("format", ReceiptFormat.V1)
        .put(
            "cache",
            stated.get("cache").exists()
                ? cache(stated.get("cache"), facts.get("cache"))
                : facts.get("cache").get("hits").isTruthy() ? facts.get("cache") : Json.ABSENT)
        .put("latency", facts.get("latency"));
    return events.get(FAULTS).exists()
        ? expected.put("ops", Json.object().putAll(stated.get("ops")).put("chaos_run", true))
        : expected;
  }

  private static Json cache(Json stated, Json derived) {
    Map<CacheHits.Identity, Json> groups = new HashMap<>();
    derived
        .get("by_origin")
        .items()
        .forEach(group -> groups.put(CacheHits.Identity.ofGroup(group), group));
    List<String> members =
        List.of("avoided_usd_total", "first_seq", "last_seq", "event_hash", "merkle_path");
    return Json.object()
        .putAll(stated)
        .put(
            "by_origin",
            Json.array(
                stated.get("by_origin").items(),
                group ->
                    overlay(
                        group,
                        groups.getOrDefault(CacheHits.Identity.ofGroup(group), Json.ABSENT),
                        members)));
  }

  /**
   * Another writer may price and complete what an agent asserted, so its row must only say whose it
   * is.
   */
  static Json row(Row derived, Json event, Json stated) {
    JsonObject expected =
        overlay(stated, derived.json(), List.of("seq", "event_hash"))
            .put("asserted_by", derived.json().get("asserted_by"));
    if (Asserted.marks(event)) {
      return expected;
    }
    expected =
        overlay(
            expected,
            derived.json(),
            List.of(
                "model",
                "provider",
                "input_tokens",
                "cached_input_tokens",
                "output_tokens",
                "usage_source"));
    boolean sameCost =
        !event.get("cost_usd").exists()
            || derived.cost().rounded().equals(Money.from(stated.get("cost_usd")));
    return expected
        .put("cost_usd", sameCost ? stated.get("cost_usd") : derived.json().get("cost_usd"))
        .put("latency_ms", derived.json().get("latency_ms"))
        .put("cache_key", derived.json().get("cache_key"));
  }

  /** The stated object, with each of these members that the source has taken from the source. */
  private static JsonObject overlay(Json stated, Json source, List<String> members) {
    JsonObject expected = Json.object().putAll(stated);
    members.stream()
        .filter(name -> source.get(name).exists())
        .forEach(name -> expected.put(name, source.get(name)));
    return expected;
  }
}
