package dev.docket.supervisor.workspace;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.workspace.event.RolledBack;
import dev.docket.supervisor.workspace.restore.Plan;
import dev.docket.supervisor.workspace.restore.Restore;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;

/** The restore that follows a breach. It is never forced, and can be undone like any other. */
final class Rollback {
  private Rollback() {}

  static void run(Plan plan, Site site, Secrets secrets, Journal journal) {
    RolledBack result;
    try {
      result = attempt(plan, site, secrets);
    } catch (IOException e) {
      result =
          RolledBack.refused(
              secrets.mask("it failed: " + BadInputException.cause(e)), Json.object());
    }
    journal.append(result);
    journal.append(new Operations("rollback", result.data()));
  }

  private static RolledBack attempt(Plan plan, Site site, Secrets secrets) throws IOException {
    JsonObject details = Json.object().put("restored", 0);
    if (plan.doubt() != null) {
      return RolledBack.refused(plan.doubt(), details);
    } else if (plan.changes().isEmpty()) {
      return RolledBack.refused("nothing changed during the run", details);
    }
    Restore restore = new Restore(plan, site.restoring(Store.of(site.user()), secrets, false));
    restore.apply(site.evidence());
    long restored = restore.steps().stream().filter(step -> step.outcome().writes()).count();
    details
        .put("restored", restored)
        .put(
            "not_restored",
            restore.steps().stream().filter(step -> !step.reason().isEmpty()).count())
        .put("counts", restore.counts())
        .put("record", secrets.mask(String.valueOf(restore.record())));
    return restored == 0
        ? RolledBack.refused("no changed path could be restored", details)
        : new RolledBack(true, details);
  }
}
