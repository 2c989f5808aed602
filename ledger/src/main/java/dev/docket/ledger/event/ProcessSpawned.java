package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.List;

/** The supervised command is about to start. */
public record ProcessSpawned(List<String> argv, String cwd) implements Event {
  @Override
  public String type() {
    return "proc.spawn";
  }

  @Override
  public JsonObject data() {
    return Json.object().put("argv", Json.strings(argv)).put("cwd", cwd);
  }
}
