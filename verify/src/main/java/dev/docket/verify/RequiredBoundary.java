package dev.docket.verify;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import org.jspecify.annotations.Nullable;

/** The ledger's first event states a boundary at least as strong as the reader requires. */
final class RequiredBoundary implements Check {
  private static final String NAME = "x-boundary";

  private final @Nullable Boundary required;
  private Boundary recorded = Boundary.COOPERATIVE;

  RequiredBoundary(@Nullable Boundary required) {
    this.required = required;
  }

  @Override
  public void event(Entry event) {
    Json data = event.data();
    // Of another writer's ledger the receipt is not derived again, so its totals are not held.
    if (event.seq() == 0
        && event.is(SessionStart.TYPE)
        && !Asserted.marks(data)
        && data.get("writer").get("name").is(SessionStart.WRITER)) {
      recorded = Boundary.of(data);
    }
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    if (required == null) {
      return;
    }
    if (ledger == null || ledger.broken() != null) {
      out.fail(NAME, "only an intact ledger can show the boundary; give it with --ledger");
    } else if (recorded.isAtLeast(required)) {
      out.pass(NAME, "the ledger says that the run was %s", recorded.word());
    } else {
      out.fail(NAME, "the run was %s, and %s is required", recorded.word(), required.word());
    }
  }
}
