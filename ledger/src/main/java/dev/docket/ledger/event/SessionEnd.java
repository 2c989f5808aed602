package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The last event.
 *
 * @param exitCode Docket's own exit code; null if nobody saw the run end
 * @param breached the cap that was crossed, if one was
 * @param recovered whether {@code docket recover} wrote it for a supervisor that had died
 */
public record SessionEnd(
    @Nullable Long exitCode,
    Duration duration,
    @Nullable String breached,
    boolean interrupted,
    Money cost,
    boolean recovered)
    implements Event {
  public static final String TYPE = "session.end";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("breached", breached)
        .put("cost_usd", cost.spelled())
        .put("duration_seconds", BigDecimal.valueOf(duration.toMillis(), 3).toPlainString())
        .put("exit_code", Json.ofNullable(exitCode))
        .put("interrupted", interrupted)
        .put("recovered", recovered);
  }
}
