package dev.docket.gateway.admission;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.json.JsonObject;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Lets calls through in arrival order. One goes while spent plus held is below every cap, so only
 * the last to go can cross it. One that is blocked by holds alone waits for them to settle, and a
 * call is refused only when the cap is really spent.
 */
public final class Admission {
  private static final int MOST_WAITING = 10_000;

  private final Caps caps;
  private final Budget budget;
  private final CapWatch watch;
  private final Set<Applicant> waiting = new LinkedHashSet<>();
  private final CompletableFuture<String> stopped = new CompletableFuture<>();
  private @Nullable SharedBudget pool;
  private @Nullable Refusal closed;
  private boolean admitting;
  private int inFlight;

  public Admission(Caps caps, Budget budget, Journal journal) {
    this.caps = caps;
    this.budget = budget;
    this.watch = new CapWatch(caps, budget, journal);
  }

  /** Makes every call draw on a pool as well. It must come before the first call. */
  public void drawOn(SharedBudget shared, ScheduledExecutorService loop, Journal journal) {
    pool = shared;
    shared.open(loop, journal, this::admitWaiting);
  }

  public Caps caps() {
    return caps;
  }

  public Spend spent() {
    return budget.spent();
  }

  public Budget.Room room() {
    return budget.unspent();
  }

  /** Calls that were admitted and have not settled. */
  public int inFlight() {
    return inFlight;
  }

  /** Calls that wait or are in flight. */
  public int unsettled() {
    return inFlight + waiting.size();
  }

  public Spend held() {
    return budget.held();
  }

  /** Completes with a cap at which the run's processes must be stopped. */
  public CompletableFuture<String> stopped() {
    return stopped;
  }

  /** Ends the run for a reason that refusing calls cannot answer, such as a full ledger. */
  public void stop(JsonObject figures, Refusal why) {
    watch.exceeded(why.code(), true, figures);
    close(why);
    stopped.complete(why.code());
  }

  /** Starts nothing more, and ends the run, because its time is up. */
  public void timeUp(JsonObject figures) {
    stop(figures, Refusal.lasting(Refusal.CAP_SPENT, Caps.WALL, watch.describe(Caps.WALL)));
  }

  /** Completes with the first cap that is crossed. */
  public CompletableFuture<String> breach() {
    return watch.breach();
  }

  public void apply(Applicant call) {
    if (waiting.size() >= MOST_WAITING) {
      call.refused(
          Refusal.passing(
              "budget_held", "10,000 calls are already waiting for room under the cap"));
      return;
    }
    waiting.add(call);
    admitWaiting();
  }

  /** Takes a call out of the queue, and says whether it was still there. */
  @CanIgnoreReturnValue
  public boolean withdraw(Applicant call) {
    boolean removed = waiting.remove(call);
    admitWaiting();
    return removed;
  }

  /** Ends an admitted call. */
  public void settle(Spend held, Spend cost) {
    inFlight--;
    budget.settle(held, cost);
    if (pool != null) {
      pool.settle(held.usd(), cost.usd());
    }
    String overdrawn = budget.unspent().tooSmallFor(Spend.NONE);
    watch.warn();
    if (overdrawn != null) {
      breach(overdrawn, watch.figures());
    }
    admitWaiting();
  }

  /** Adds a call that did not pass through the gateway, and so could not be refused. */
  public void charge(Spend cost) {
    hold(Spend.NONE);
    settle(Spend.NONE, cost);
    Long calls = budget.unspent().calls();
    if (calls != null && calls < 0) {
      breach(Caps.CALLS, watch.figures());
    }
  }

  /** Records that a cap was crossed, and refuses every call from now on. */
  public void breach(String cap, JsonObject figures) {
    watch.exceeded(cap, caps.kill(), figures);
    close(Refusal.lasting(Refusal.CAP_SPENT, cap, watch.describe(cap)));
    if (caps.kill()) {
      stopped.complete(cap);
    }
  }

  /** Refuses every call from now on. The first reason given stays the reason. */
  public void close(Refusal refusal) {
    closed = closed == null ? refusal : closed;
    admitWaiting();
  }

  /** A call can settle while it is being admitted, so this guards against entering itself. */
  private void admitWaiting() {
    if (admitting) {
      return;
    }
    admitting = true;
    try {
      boolean moved = true;
      while (moved && !waiting.isEmpty()) {
        moved = decide(waiting.iterator().next());
      }
    } finally {
      admitting = false;
    }
  }

  /** Admits or refuses the first in line, or says that it has to wait. */
  private boolean decide(Applicant call) {
    Budget.Room unspent = budget.unspent();
    String spent = unspent.exhausted();
    if (closed == null && spent == null && caps.hard()) {
      call.shrinkTo(pool == null ? unspent : pool.narrow(unspent));
      spent = unspent.tooSmallFor(call.worstCase());
    }
    if (closed == null && spent != null) {
      breach(spent, watch.figures());
    }
    if (closed != null) {
      waiting.remove(call);
      call.refused(closed);
      return true;
    }
    Budget.Room unheld = budget.unheld();
    if ((caps.hard() ? unheld.tooSmallFor(call.worstCase()) : unheld.exhausted()) != null) {
      return false;
    }
    if (pool != null && !pool.covers(call.worstCase().usd())) {
      return refuse(call, pool.askFor(call.worstCase().usd(), waiting.size()));
    }
    waiting.remove(call);
    Refusal throttled = call.lastCheck();
    if (throttled != null) {
      call.refused(throttled);
      return true;
    }
    hold(call.worstCase());
    call.admitted();
    return true;
  }

  private void hold(Spend worstCase) {
    inFlight++;
    budget.hold(worstCase);
    if (pool != null) {
      pool.hold(worstCase.usd());
    }
  }

  /** Passes on the pool's refusal, if any. A run that a spent pool does not stop outlasts it. */
  private boolean refuse(Applicant call, @Nullable Refusal refusal) {
    if (refusal == null) {
      return false;
    } else if (refusal.cap() != null && caps.kill()) {
      stop(watch.figures(), refusal);
    } else if (refusal.cap() != null) {
      watch.exceeded(refusal.code(), false, watch.figures());
    }
    waiting.remove(call);
    call.refused(refusal);
    return true;
  }
}
