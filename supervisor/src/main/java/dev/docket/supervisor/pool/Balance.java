package dev.docket.supervisor.pool;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.time.Instant;

/**
 * A pool's current period at one moment of the store's clock.
 *
 * @param silent the part of {@code leased} whose runs have stopped reporting
 */
public record Balance(
    String name,
    Money max,
    PoolPeriod period,
    Instant at,
    Money spent,
    Money leased,
    Money silent) {
  public Money unspent() {
    return Amounts.above(max, spent);
  }

  public Money left() {
    return Amounts.above(unspent(), leased);
  }

  public Instant end() {
    return period.end(at);
  }

  public JsonObject toJson() {
    return Json.object()
        .put("name", name)
        .put("max_usd", max.spelled())
        .put("period", period.toString())
        .put("period_start", period.start(at).toString())
        .put("period_end", end().toString())
        .put("spent_usd", spent.spelled())
        .put("leased_usd", leased.spelled())
        .put("left_usd", left().spelled());
  }
}
