package dev.docket.ledger.finding;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The events behind a finding, and the part of each call's cost that it accounts for. */
final class Blame {
  private static final int MOST_EVIDENCE = 20;

  private final List<Long> evidence = new ArrayList<>();
  private final Set<String> names = new LinkedHashSet<>();
  private int[] calls = new int[0];
  private long[] micros = new long[0];
  private int charged;
  private long count;
  private Money impact = Money.ZERO;

  /** Counts an event, and what it is about. */
  void add(long seq, String name) {
    count++;
    if (evidence.size() < MOST_EVIDENCE) {
      evidence.add(seq);
    }
    if (names.size() < 4) {
      names.add(Printable.shorten(name, 80));
    }
  }

  /** Lays some of a call's cost at this finding's door. */
  void charge(BilledCall call, Money amount) {
    Money share = (amount.exceeds(call.cost()) ? call.cost() : amount).rounded();
    if (charged == calls.length) {
      calls = Arrays.copyOf(calls, 4 + charged + charged / 2);
      micros = Arrays.copyOf(micros, calls.length);
    }
    calls[charged] = call.index();
    micros[charged++] = share.usd().unscaledValue().longValue();
    impact = impact.plus(share);
  }

  long count() {
    return count;
  }

  /** What the events were about: the first three distinct names. */
  String names() {
    return names.stream().limit(3).collect(Collectors.joining(", "))
        + (names.size() > 3 ? " and others" : "");
  }

  /** Raises each call's attributed millionths of a dollar to this finding's share of it. */
  void raise(long[] attributed) {
    for (int i = 0; i < charged; i++) {
      attributed[calls[i]] = Math.max(attributed[calls[i]], micros[i]);
    }
  }

  Rule.Fired fire(
      String rule,
      Finding.Severity severity,
      boolean heuristic,
      String title,
      String detail,
      String remedy) {
    return new Rule.Fired(
        new Finding(
            rule,
            severity,
            heuristic,
            title,
            detail,
            charged == 0 ? null : impact,
            evidence,
            remedy),
        this);
  }
}
