package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Locale;

/** What one check found. */
public record Verdict(String name, Status status, String detail) {
  /** A skip is never a pass: the check looked, could not judge, and says why. */
  public enum Status {
    PASS,
    FAIL,
    SKIP
  }

  public JsonObject toJson() {
    return Json.object()
        .put("detail", detail)
        .put("name", name)
        .put("status", status.name().toLowerCase(Locale.ROOT));
  }
}
