package dev.docket.ledger.receipt;

import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The parts of a receipt that are words for a reader. No verifier compares them. */
final class Prose {
  private Prose() {}

  static void addTo(JsonObject receipt) {
    JsonObject totals = Json.object().putAll(receipt.get("totals"));
    String basis = totals.get("cost_basis").textOr("");
    receipt
        .put("totals", totals.put("cost_basis", basis + ": " + explain(basis)))
        .put("limits_disclosure", limits(receipt));
  }

  private static String explain(String basis) {
    return switch (basis) {
      case "reported" -> "the providers' own token counts, at the embedded prices";
      case "estimated" -> "no provider reported usage, so token counts are estimates";
      case "mixed" -> "some token counts are the providers' own and some are estimates";
      default -> "tokens and calls were counted; dollars are list-price equivalents, not a bill";
    };
  }

  private static Json limits(Json receipt) {
    Boundary boundary = Boundary.of(receipt.get("session"));
    List<String> trust =
        new ArrayList<>(
            List.of(
                "The chain shows that the record is intact, not that nothing else happened.",
                "Token counts are the provider's word unless marked as estimated or asserted;"
                    + " prices are list prices.",
                "Events marked reported_by: agent are the agent's claims.",
                "Whoever holds an unsigned receipt and its ledger can rewrite both."));
    if (receipt.get("session").get("recovered").isTrue()) {
      trust.add(
          "This receipt was recovered after its supervisor died; nothing shows that the ledger was"
              + " not cut short.");
    }
    return Json.object()
        .put(
            "enforced_before_send",
            lines(
                BoundaryProse.enforced(boundary),
                "Dollar, token and call caps, and model rules, where the policy sets them.",
                "The wall-clock cap, by stopping the supervised processes."))
        .put(
            "cache_behaviour",
            lines(
                receipt.get("cache").exists()
                    ? "A repeated request can be answered from Docket's cache. The saving stands"
                        + " beside the spend, never inside it."
                    : "There was no response cache: every admitted request went to its provider."))
        .put(
            "recorded_not_enforced",
            lines(
                "The start and end of the supervised command.",
                "Events that the agent asserts.",
                receipt.get("event_counts").get("fs.snapshot").isTruthy()
                    ? "Watched files that changed during the run, by whomever; deny_write detects a"
                        + " change and does not prevent it"
                        + (boundary == Boundary.ISOLATED
                            ? ", where the path is new or a link."
                            : ".")
                    : "No files: this run watched none."))
        .put(
            "not_observed",
            lines(
                BoundaryProse.outside(boundary),
                "Prompts and completions; requests are stored only with --record-bodies.",
                "Files that are not watched, reads, and a change that was undone before the run"
                    + " ended."))
        .put(
            "failure_behaviour",
            lines(
                "A request is recorded before it leaves, and an answer before its last bytes reach"
                    + " the agent.",
                "A call that is cut short is estimated, and its row states the most that it was"
                    + " expected to cost.",
                "The gateway never sends a call twice."))
        .put("trust_assumptions", Json.strings(trust));
  }

  private static Json lines(List<String> first, String... sentences) {
    return Json.strings(Stream.concat(first.stream(), Stream.of(sentences)).toList());
  }

  private static Json lines(String... sentences) {
    return Json.strings(List.of(sentences));
  }
}
