package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;

/** What the agent says happened. It is marked as the agent's own, whatever its members claim. */
public record Asserted(String type, JsonObject claim) implements Event {
  /** Whether an event's data is the agent's word rather than Docket's observation. */
  public static boolean marks(Json data) {
    return data.get("reported_by").is("agent");
  }

  @Override
  public JsonObject data() {
    JsonObject data = claim.without().put("reported_by", "agent");
    return type.startsWith("tool.") ? data.put("provenance", "agent") : data;
  }
}
