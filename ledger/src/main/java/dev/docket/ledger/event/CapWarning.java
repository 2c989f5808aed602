package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The run has used the share of a cap at which the policy asks to be warned. */
public record CapWarning(
    String cap, BigDecimal threshold, BigDecimal usedPercent, Money cost, @Nullable Money limit)
    implements Event {
  public static final String TYPE = "cap.warning";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("cap", cap)
        .put("cost_usd", cost.spelled())
        .put("limit_usd", limit == null ? null : limit.spelled())
        .put("threshold", Json.of(threshold))
        .put("used_pct", Json.of(usedPercent));
  }
}
