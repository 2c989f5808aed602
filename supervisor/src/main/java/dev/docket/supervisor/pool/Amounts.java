package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The arithmetic of slices. */
final class Amounts {
  private Amounts() {}

  static Money min(Money a, Money b) {
    return a.exceeds(b) ? b : a;
  }

  static Money max(Money a, Money b) {
    return a.exceeds(b) ? a : b;
  }

  /** How far the first is above the second, or zero. */
  static Money above(Money a, Money b) {
    return max(a.minus(b), Money.ZERO);
  }

  /** One of so many parts, rounded up so that a part of something is never nothing. */
  static Money part(Money whole, long parts) {
    return new Money(whole.usd().divide(BigDecimal.valueOf(parts), 6, RoundingMode.CEILING));
  }
}
