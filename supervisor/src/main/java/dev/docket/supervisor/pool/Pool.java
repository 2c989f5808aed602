package dev.docket.supervisor.pool;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pool's state and all its rules, at one moment of the store's clock.
 *
 * <p>Spend is kept by day, so the period can be changed without forgetting any. A lease counts only
 * in the period of its last report. Spend and slices together are never granted past the maximum,
 * and a run passes its grant by at most its last call: that is the whole bound.
 */
final class Pool {
  private static final Duration KEPT = Duration.ofDays(70);
  private static final Duration FASTEST_PACE = Duration.ofSeconds(2);
  private static final Duration PACE_PER_RUN = Duration.ofMillis(50);
  private static final int MISSED_REPORTS = 5;

  final String name;
  final SortedMap<LocalDate, Money> days = new TreeMap<>();
  final SortedMap<String, Lease> leases = new TreeMap<>();
  Money max;
  PoolPeriod period;
  private final Instant now;
  private @Nullable Duration pace;

  Pool(String name, Money max, PoolPeriod period, Instant now) {
    this.name = name;
    this.max = max;
    this.period = period;
    this.now = now;
  }

  Balance balance() {
    Money spent =
        days.subMap(period.start(now), PoolPeriod.day(period.end(now))).values().stream()
            .reduce(Money.ZERO, Money::plus);
    return new Balance(
        name, max, period, now, spent, slices(lease -> true), slices(this::isSilent));
  }

  private Money slices(Predicate<Lease> which) {
    return leases.values().stream()
        .filter(this::isCurrent)
        .filter(which)
        .map(Lease::slice)
        .reduce(Money.ZERO, Money::plus);
  }

  boolean isCurrent(Lease lease) {
    return period.start(lease.seen()).equals(period.start(now));
  }

  boolean isSilent(Lease lease) {
    return lease.seen().plus(pace().multipliedBy(MISSED_REPORTS)).isBefore(now);
  }

  /** The more runs there are, the more rarely each reports. */
  private Duration pace() {
    if (pace == null) {
      long runs = leases.values().stream().filter(this::isCurrent).filter(Lease::isActive).count();
      pace = Collections.max(List.of(PACE_PER_RUN.multipliedBy(runs), FASTEST_PACE));
    }
    return pace;
  }

  /** Counts what a run has spent, and gives it as much as it wants of its fair share. */
  Grant claim(Claim claim) {
    forgetOld();
    Lease before =
        requireNonNullElse(
            leases.remove(claim.holder()), new Lease(claim.counted(), claim.counted(), now, false));
    Money more = claim.spent().minus(before.spent());
    Money underLease = Amounts.min(more, before.slice());
    count(before.seen(), underLease);
    count(now, more.minus(underLease));

    Balance others = balance();
    List<Lease> rivals =
        leases.values().stream()
            .filter(lease -> isCurrent(lease) && !isSilent(lease))
            .filter(Lease::isActive)
            .toList();
    // One share more than there are runs, so that a newcomer finds something.
    Money share = Amounts.max(Amounts.part(others.unspent(), rivals.size() + 2L), claim.least());
    Money slice =
        Amounts.min(
            Amounts.above(claim.wanted(), claim.spent()), Amounts.min(share, others.left()));
    // Runs that each sat on too little would wait for each other for ever.
    Money limit = claim.least().exceeds(slice) ? claim.spent() : claim.spent().plus(slice);
    Money granted = Amounts.max(limit, claim.kept());
    boolean starved = claim.waiting() && limit.equals(claim.spent());
    leases.put(claim.holder(), new Lease(claim.spent(), granted, now, starved));
    return new Grant(limit, granted, rivals.stream().anyMatch(Lease::starved), pace(), balance());
  }

  /** Ends a lease at its run's final spend. One that has been ended before is left alone. */
  void end(String holder, Money spent) {
    Lease lease = leases.remove(holder);
    if (lease != null) {
      count(lease.seen(), spent.minus(lease.spent()));
    }
  }

  /**
   * Settles a silent run on an operator's word. Its entry stays, so that its ledger can still put
   * the figure right.
   *
   * @param stated all that the run spent; null to count its whole slice
   * @throws BadInputException if the run is not there or not silent, or has reported more
   */
  void settle(String holder, @Nullable Money stated) {
    Lease lease = leases.get(holder);
    if (lease == null) {
      throw new BadInputException("the pool " + name + " has no lease of a run " + holder);
    } else if (!isSilent(lease)) {
      throw new BadInputException(
          "the run " + holder + " reported at " + lease.seen() + ", so it may still be going");
    }
    Money spent = requireNonNullElse(stated, Amounts.max(lease.granted(), lease.spent()));
    if (lease.spent().exceeds(spent)) {
      throw new BadInputException("the run " + holder + " has spent " + lease.spent() + " already");
    }
    end(holder, spent);
    leases.put(holder, new Lease(spent, spent, lease.seen(), false));
  }

  private void count(Instant time, Money amount) {
    if (!amount.equals(Money.ZERO)) {
      days.merge(PoolPeriod.day(time), amount, Money::plus);
    }
  }

  private void forgetOld() {
    Instant horizon = now.minus(KEPT);
    days.headMap(PoolPeriod.day(horizon)).clear();
    leases.values().removeIf(lease -> lease.seen().isBefore(horizon));
  }
}
