package dev.docket.ledger.event;

import dev.docket.ledger.json.JsonObject;

/**
 * A cap was crossed.
 *
 * @param action {@code kill} or {@code deny}
 * @param figures what was measured, in the members that the format gives this cap
 */
public record CapExceeded(String cap, String action, JsonObject figures) implements Event {
  public static final String TYPE = "cap.exceeded";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return figures.without().put("action", action).put("cap", cap);
  }
}
