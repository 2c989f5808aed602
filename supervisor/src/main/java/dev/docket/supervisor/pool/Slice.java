package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;
import org.jspecify.annotations.Nullable;

/**
 * One run's account with its pool: what it has, what it should ask for, and what it can give back.
 * Amounts count from the run's start. Room is given up here before the pool hears of it, and used
 * only after the pool has granted it, so a lost message can never let two runs use the same dollar.
 */
final class Slice {
  /** A run asks for this part of the pool at least, beyond its holds. */
  private static final long PARTS = 100;

  /** A busy run asks for this many times what it spent since its last report. */
  private static final long REPORTS_AHEAD = 4;

  private final boolean hard;
  private Money spent = Money.ZERO;
  private Money held = Money.ZERO;
  private Money counted = Money.ZERO;
  private Money limit = Money.ZERO;
  private Money granted = Money.ZERO;
  private Money mostHeld = Money.ZERO;
  private Money refillAt = Money.ZERO;
  private Money step = Money.ZERO;
  private int inFlight;

  Slice(boolean hard) {
    this.hard = hard;
  }

  Money spent() {
    return spent;
  }

  Money granted() {
    return granted;
  }

  /** The spend that the pool has not heard of. */
  Money unreported() {
    return spent.minus(counted);
  }

  boolean isBusy() {
    return inFlight > 0;
  }

  /** Whether the pool counts exactly what was spent, and nothing more. */
  boolean isSquare() {
    return !isBusy() && counted.equals(spent) && !granted.exceeds(spent);
  }

  boolean isRunningLow() {
    return spent.exceeds(refillAt);
  }

  boolean covers(Money worstCase) {
    return fits(worstCase, limit.minus(spent).minus(held));
  }

  /** Whether a call would be covered once those in flight had cost nothing. */
  boolean couldCover(Money worstCase) {
    return fits(worstCase, limit.minus(spent));
  }

  /** As under a run's own cap, the last call may cross unless the cap is hard. */
  boolean fits(Money worstCase, Money room) {
    return room.exceeds(Money.ZERO) && !(hard && worstCase.exceeds(room));
  }

  void hold(Money worstCase) {
    inFlight++;
    held = held.plus(worstCase);
    mostHeld = Amounts.max(mostHeld, held);
  }

  /** Costs are rounded as a receipt's rows are, so that the pool's total is the receipts' sum. */
  void settle(Money hold, Money cost) {
    inFlight--;
    held = held.minus(hold);
    spent = spent.plus(cost.rounded());
  }

  /** Notes holds that calls are waiting to make. */
  void expect(Money holds) {
    mostHeld = Amounts.max(mostHeld, held.plus(holds));
  }

  /** Admits nothing more on what was granted. */
  void giveUp() {
    limit = Amounts.min(limit, spent);
    mostHeld = held;
  }

  /**
   * The next report.
   *
   * @param wanting whether the run wants any room
   * @param waiting the worst case of the call that waits, if one does
   */
  Claim claim(String holder, Money poolMax, boolean wanting, @Nullable Money waiting) {
    step = Amounts.max(Amounts.part(poolMax, PARTS), unreported().times(REPORTS_AHEAD));
    Money base = spent.plus(Amounts.part(mostHeld, 1));
    boolean enough = limit.exceeds(base.plus(Amounts.part(step, 2)));
    return new Claim(
        holder,
        spent,
        counted,
        Amounts.max(limit, Amounts.min(granted, spent.plus(Amounts.part(held, 1)))),
        !wanting ? spent : enough ? limit : base.plus(step),
        hard && waiting != null ? waiting : Money.ZERO,
        waiting != null);
  }

  void accept(Claim claim, Grant grant) {
    counted = claim.spent();
    limit = grant.limit();
    granted = grant.granted();
    refillAt = counted.plus(Amounts.part(Amounts.min(step, limit.minus(counted)), 2));
  }
}
