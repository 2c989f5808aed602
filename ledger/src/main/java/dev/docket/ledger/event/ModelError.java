package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * A call that failed, and is not billed.
 *
 * @param status the provider's status; null if it gave none
 * @param code a word for the cause, such as {@code http_error} or {@code connect_failed}
 */
public record ModelError(
    long call,
    String provider,
    String model,
    @Nullable Long status,
    String code,
    String error,
    long latencyMillis)
    implements Event {
  public static final String TYPE = "model.error";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("call", call)
        .put("code", code)
        .put("error", error)
        .put("latency_ms", latencyMillis)
        .put("model", model)
        .put("provider", provider)
        .put("status", Json.ofNullable(status));
  }
}
