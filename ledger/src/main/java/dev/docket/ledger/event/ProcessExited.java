package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * The supervised command has ended.
 *
 * @param terminatedBy the cap or signal for which Docket stopped it, if it did
 */
public record ProcessExited(int exitCode, @Nullable String terminatedBy) implements Event {
  @Override
  public String type() {
    return "proc.exit";
  }

  @Override
  public JsonObject data() {
    return Json.object().put("exit_code", exitCode).putIfPresent("terminated_by", terminatedBy);
  }
}
