package dev.docket.gateway.admission;

import dev.docket.ledger.price.Money;

/** Dollars and tokens together: what a call holds, or what it cost. */
public record Spend(Money usd, long tokens) {
  public static final Spend NONE = new Spend(Money.ZERO, 0);

  public Spend plus(Spend other) {
    return new Spend(usd.plus(other.usd), tokens + other.tokens);
  }

  public Spend minus(Spend other) {
    return new Spend(usd.minus(other.usd), tokens - other.tokens);
  }
}
