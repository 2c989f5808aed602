package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call is about to leave. It holds enough to estimate the call if no answer is ever recorded.
 *
 * @param call the id that the call's events share
 * @param estimate what to bill if nothing more is learnt; null for a call that cannot be metered
 * @param hold the most that the call was expected to cost
 * @param edits what the gateway changed in the request
 */
public record ModelRequest(
    long call,
    String provider,
    String model,
    Wire wire,
    @Nullable Bill estimate,
    Money hold,
    List<String> edits)
    implements Event {
  public static final String TYPE = "model.request";

  /**
   * The request as the agent sent it.
   *
   * @param body its text, only under {@code --record-bodies}
   */
  public record Wire(
      String method,
      String path,
      boolean streaming,
      String fingerprint,
      String sha256,
      long bytes,
      @Nullable String body) {}

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .putIfPresent("body", wire.body())
        .put("body_bytes", wire.bytes())
        .put("call", call)
        .put("edits", edits.isEmpty() ? Json.ABSENT : Json.strings(edits))
        .put("estimate", estimate == null ? Json.ABSENT : estimateJson(estimate))
        .put("fingerprint", wire.fingerprint())
        .put("hold_usd", hold.spelled())
        .put("method", wire.method())
        .put("model", model)
        .put("path", wire.path())
        .put("provider", provider)
        .put("request_sha256", wire.sha256())
        .put("streaming", wire.streaming());
  }

  private static Json estimateJson(Bill bill) {
    return Json.object()
        .put("input_tokens", bill.usage().input())
        .put("output_tokens", bill.usage().output())
        .put("tariff", bill.tariff());
  }
}
