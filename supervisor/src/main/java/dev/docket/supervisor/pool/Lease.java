package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;
import java.time.Instant;

/**
 * A run's entry in a pool. Amounts count from the run's start, so a report can be repeated safely.
 *
 * @param granted what its spend may rise to
 * @param seen when it last reported, by the store's clock
 * @param starved whether it has a call waiting and was given nothing
 */
record Lease(Money spent, Money granted, Instant seen, boolean starved) {
  /** What it may still spend, or may have spent without saying. */
  Money slice() {
    return Amounts.above(granted, spent);
  }

  boolean isActive() {
    return starved || granted.exceeds(spent);
  }
}
