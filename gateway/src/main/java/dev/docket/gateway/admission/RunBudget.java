package dev.docket.gateway.admission;

/** The budget of one run, bounded by its own caps. */
public final class RunBudget implements Budget {
  private final Caps caps;
  private volatile Spend spent = Spend.NONE;
  private Spend held = Spend.NONE;
  private long calls;

  public RunBudget(Caps caps) {
    this.caps = caps;
  }

  /** Starts from what the run used under an earlier supervisor. */
  public void resumeFrom(Spend earlier, long earlierCalls) {
    spent = earlier;
    calls = earlierCalls;
  }

  @Override
  public Room unspent() {
    return roomAfter(spent);
  }

  @Override
  public Room unheld() {
    return roomAfter(spent.plus(held));
  }

  private Room roomAfter(Spend used) {
    return new Room(
        caps.maxUsd() == null ? null : caps.maxUsd().minus(used.usd()),
        caps.maxTokens() == null ? null : caps.maxTokens() - used.tokens(),
        caps.maxCalls() == null ? null : caps.maxCalls() - calls);
  }

  @Override
  public void hold(Spend worstCase) {
    calls++;
    held = held.plus(worstCase);
  }

  @Override
  public void settle(Spend hold, Spend cost) {
    held = held.minus(hold);
    spent = spent.plus(cost);
  }

  @Override
  public Spend spent() {
    return spent;
  }

  @Override
  public Spend held() {
    return held;
  }

  @Override
  public long calls() {
    return calls;
  }
}
