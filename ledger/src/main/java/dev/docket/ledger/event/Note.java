package dev.docket.ledger.event;

import dev.docket.ledger.json.JsonObject;

/** A remark by the supervisor, which no receipt repeats. */
public record Note(String message, JsonObject details) implements Event {
  public static final String TYPE = "note";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return details.without().put("message", message);
  }
}
