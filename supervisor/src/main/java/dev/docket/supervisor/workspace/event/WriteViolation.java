package dev.docket.supervisor.workspace.event;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;

/** A path under {@code deny_write} changed during the run. */
public record WriteViolation(String path, String verb, String glob) implements Event {
  @Override
  public String type() {
    return "policy.violation";
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("detail", verb + " during the run; deny_write has " + glob)
        .put("path", path)
        .put("rule", "files.deny_write");
  }
}
