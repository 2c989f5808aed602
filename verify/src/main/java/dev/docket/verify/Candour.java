package dev.docket.verify;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** The receipt states its own limits, admits no lost events, and says if it was a drill. */
record Candour(Json receipt) implements Check {
  private static final String EVIDENCE = "evidence-completeness";

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    boolean stated =
        receipt.get("limits_disclosure") instanceof JsonObject limits && limits.size() > 0;
    out.judge(
        "limits-disclosure",
        stated ? null : "the receipt does not say what it leaves out",
        "the receipt says what it does not cover");
    Json evidence = receipt.get("evidence");
    if (evidence.isNothing()) {
      out.skip(EVIDENCE, "the receipt does not say whether every event was written");
    } else if (!(evidence instanceof JsonObject)
        || evidence.get("ledger_complete").equals(Json.FALSE)) {
      out.fail(
          EVIDENCE,
          "the receipt says that events never reached the ledger (unwritten: %s)",
          Verdicts.show(evidence.get("unwritten_events")));
    } else {
      out.pass(EVIDENCE, "the writer lost no event");
    }
    if (receipt.get("ops").get("chaos_run").isTruthy()) {
      out.skip("chaos-run", "faults were injected on purpose: this run was a test");
    }
  }
}
