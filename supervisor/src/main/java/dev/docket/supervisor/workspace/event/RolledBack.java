package dev.docket.supervisor.workspace.event;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.JsonObject;

/** How the rollback after a breach went. It is applied only if it put something back. */
public record RolledBack(boolean applied, JsonObject details) implements Event {
  public static RolledBack refused(String reason, JsonObject details) {
    return new RolledBack(false, details.without().put("reason", reason));
  }

  @Override
  public String type() {
    return applied ? "x-docket.rollback-applied" : "x-docket.rollback-refused";
  }

  @Override
  public JsonObject data() {
    return details.without().put("applied", applied);
  }
}
