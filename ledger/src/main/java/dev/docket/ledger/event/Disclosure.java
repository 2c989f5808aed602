package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;

/**
 * Something that a reader must know to judge the run. The receipt and the summary repeat it, and
 * count equal ones together.
 *
 * @param kind a stable word for programs, such as {@code unmetered-call}
 */
public record Disclosure(String kind, String message) implements Event {
  public static final String TYPE = "x-docket.disclosure";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object().put("kind", kind).put("message", message);
  }
}
