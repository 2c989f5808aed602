package dev.docket.supervisor.pool;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;

/**
 * A run's standing with its pool. Amounts count from the run's start, so the last such event and
 * the calls after it give the run's whole spend, whichever of its ledgers they are in.
 *
 * @param action {@code join}, {@code grant}, {@code return}, {@code carry} or {@code end}
 * @param store {@code local}, or a URL without its password
 * @param holder the run's name in the pool
 */
record LeaseEvent(
    String action, String store, String pool, String holder, Money spent, Money granted)
    implements Event {
  static final String TYPE = "x-docket.lease";

  /**
   * Reads an event's data.
   *
   * @throws BadInputException if Docket did not write it so
   */
  static LeaseEvent from(Json data) {
    String pool = data.get("pool").textOr("");
    String holder = data.get("run").textOr("");
    Money spent = Money.from(data.get("spent_usd"));
    if (!PoolTerms.NAME.matcher(pool).matches()
        || !holder.matches("[0-9a-f]{12}")
        || spent == null
        || Money.ZERO.exceeds(spent)) {
      throw new BadInputException("the record of a lease is damaged");
    }
    return new LeaseEvent(
        data.get("action").textOr(""),
        data.get("store").textOr(""),
        pool,
        holder,
        spent,
        Money.orZero(data.get("granted_usd")));
  }

  /** The event that ends this lease. */
  LeaseEvent endingAt(Money total) {
    return new LeaseEvent("end", store, pool, holder, total, total);
  }

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("action", action)
        .put("granted_usd", granted.spelled())
        .put("pool", pool)
        .put("run", holder)
        .put("spent_usd", spent.spelled())
        .put("store", store);
  }
}
