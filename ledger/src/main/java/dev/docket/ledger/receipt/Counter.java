package dev.docket.ledger.receipt;

import java.math.BigInteger;

/** A sum that never overflows, and costs no more than a {@code long} until it would. */
final class Counter {
  private long recent;
  private BigInteger earlier = BigInteger.ZERO;

  void add(long amount) {
    try {
      recent = Math.addExact(recent, amount);
    } catch (ArithmeticException e) {
      earlier = value();
      recent = amount;
    }
  }

  BigInteger value() {
    return earlier.add(BigInteger.valueOf(recent));
  }
}
