package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** A call that Docket refused; the provider never saw it. */
public record ModelDenied(
    String provider, String model, int status, String code, @Nullable String cap, String reason)
    implements Event {
  public static final String TYPE = "model.denied";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("cap", cap)
        .put("code", code)
        .put("model", model)
        .put("provider", provider)
        .put("reason", reason)
        .put("status", status);
  }
}
