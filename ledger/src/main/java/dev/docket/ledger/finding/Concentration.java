package dev.docket.ledger.finding;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.Printable;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Of five calls or more, the dearest three are half the cost. */
final class Concentration implements Rule {
  private final PriorityQueue<BilledCall> dearest =
      new PriorityQueue<>(Comparator.comparing(BilledCall::cost));
  private Money total = Money.ZERO;
  private long calls;

  @Override
  public void call(BilledCall call) {
    calls++;
    total = total.plus(call.cost());
    dearest.add(call);
    if (dearest.size() > 3) {
      dearest.remove();
    }
  }

  @Override
  public List<Fired> findings() {
    Money top = dearest.stream().map(BilledCall::cost).reduce(Money.ZERO, Money::plus);
    if (calls < 5 || !total.exceeds(Money.ZERO) || total.exceeds(top.times(2))) {
      return List.of();
    }
    Blame blame = new Blame();
    dearest.stream()
        .sorted(Comparator.comparingLong(BilledCall::seq))
        .forEach(call -> blame.add(call.seq(), call.model()));
    String share = top.usd().scaleByPowerOfTen(2).divide(total.usd(), 0, RoundingMode.DOWN) + "%";
    return List.of(
        blame.fire(
            "concentration",
            Finding.Severity.LOW,
            false,
            "Three of " + Printable.count(calls, "call") + " are " + share + " of the cost",
            "They went to " + blame.names() + ".",
            "To save money, start with these three."));
  }
}
