package dev.docket.supervisor.report;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.util.List;

/** Pools and their leases, for a terminal. */
public final class PoolText {
  private PoolText() {}

  public static String of(List<JsonObject> pools) {
    Lines lines = new Lines();
    if (pools.isEmpty()) {
      lines.add("No pools. Create one with: docket pool NAME --max-usd AMOUNT --period day");
    }
    for (Json pool : pools) {
      lines
          .format(
              "pool %s: %s a %s, until %s",
              pool.get("name").textOr(""),
              usd(pool, "max_usd"),
              pool.get("period").textOr(""),
              pool.get("period_end").textOr(""))
          .field("spent", usd(pool, "spent_usd"))
          .field("leased", usd(pool, "leased_usd"))
          .field("left", usd(pool, "left_usd"));
      pool.get("leases").items().forEach(lease -> lines.field("run", lease(lease)));
    }
    return lines.toString();
  }

  private static String lease(Json lease) {
    return lease.get("run").textOr("")
        + ": "
        + usd(lease, "leased_usd")
        + " leased, "
        + usd(lease, "spent_usd")
        + " spent"
        + (lease.get("silent").isTrue()
            ? "; silent since " + lease.get("last_seen").textOr("") + ", see `docket recover`"
            : "");
  }

  /** Adds to a run's summary how its pool stood when it ended. */
  static void addTo(Lines lines, Json receipt) {
    Json pool = receipt.get("ops").get("pool");
    if (pool.isTruthy()) {
      lines.field(
          "pool",
          String.format(
              "%s: all runs have spent %s of %s this %s",
              pool.get("name").textOr(""),
              usd(pool, "spent_usd"),
              usd(pool, "max_usd"),
              pool.get("period").textOr("")));
    }
  }

  private static String usd(Json holder, String member) {
    return Money.orZero(holder.get(member)).toString();
  }
}
