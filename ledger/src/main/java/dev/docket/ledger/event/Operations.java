package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;

/** Sets one member of the receipt's {@code ops}. The last event with a name wins. */
public record Operations(String name, Json value) implements Event {
  public static final String TYPE = "x-docket.ops";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object().put("name", name).put("value", value);
  }
}
