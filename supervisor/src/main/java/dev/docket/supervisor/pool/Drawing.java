package dev.docket.supervisor.pool;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Budget;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.SharedBudget;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A run drawing on its pool. All its state belongs to the gateway's thread. A second thread talks
 * to the store, one report at a time, and hands each answer back.
 */
public final class Drawing implements SharedBudget {
  /** Names the pool to the run's processes. */
  public static final String VARIABLE = "DOCKET_POOL";

  private static final long IDLE = TimeUnit.SECONDS.toNanos(30);
  private static final long RETRY = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long OUTAGE_PATIENCE = TimeUnit.SECONDS.toNanos(5);
  private static final long FRESH = TimeUnit.SECONDS.toNanos(1);
  private static final int POLLS_PER_REPORT = 20;
  private static final long CLOSING_SECONDS = 10;

  private final Pools pools;
  private final Settlements settlements;
  private final Slice slice;
  private final ExecutorService courier =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread thread = new Thread(work, "docket-pool");
            thread.setDaemon(true);
            return thread;
          });
  private String holder = "";
  private @Nullable Site site;
  private Balance pool;
  private @Nullable Grant grant;
  private @Nullable Future<?> timer;
  private @Nullable Money waiting;
  private @Nullable String failure;
  private boolean reporting;
  private boolean stinted;

  // Readings of System.nanoTime: this machine's calendar has no say in when a period ends.
  private long used = System.nanoTime();
  private long answered = used;
  private long periodEnd = used;
  private long failingSince;
  private long due;

  private record Site(ScheduledExecutorService loop, Journal journal, Runnable changed) {}

  /**
   * Finds the pool, and leases nothing yet.
   *
   * @throws BadInputException if the store cannot be used, or the terms do not fit the pool
   */
  public Drawing(Pools pools, PoolTerms terms, boolean hard, DocketDirectory directory) {
    this.pools = pools;
    this.settlements = new Settlements(directory);
    this.slice = new Slice(hard);
    try {
      this.pool = pools.join(terms);
    } catch (IOException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
    settlements.deliverTo(pools);
  }

  /** Takes the run's name, and records it before anything is leased under it. */
  public void begin(String session, Journal journal) {
    holder = session;
    journal.append(event("join"));
    try {
      journal.flush();
    } catch (IOException e) {
      // The event stays pending, and the gateway deals with a ledger that cannot be written.
    }
  }

  private LeaseEvent event(String action) {
    return new LeaseEvent(
        action, pools.address(), pool.name(), holder, slice.spent(), slice.granted());
  }

  @Override
  public void open(ScheduledExecutorService loop, Journal journal, Runnable changed) {
    site = new Site(loop, journal, changed);
    used = System.nanoTime();
    report();
  }

  @Override
  public Budget.Room narrow(Budget.Room own) {
    Money unspent = pool.unspent().minus(slice.unreported());
    // An old figure may be a past period's, and would cut an answer short for nothing.
    return !isFresh(System.nanoTime()) || !unspent.exceeds(Money.ZERO)
        ? own
        : new Budget.Room(
            own.usd() == null ? unspent : Amounts.min(own.usd(), unspent),
            own.tokens(),
            own.calls());
  }

  @Override
  public boolean covers(Money worstCase) {
    used = System.nanoTime();
    if (used - periodEnd >= 0) {
      slice.giveUp();
    }
    return slice.covers(worstCase);
  }

  @Override
  public @Nullable Refusal askFor(Money worstCase, int calls) {
    Refusal refusal = hopeless(worstCase);
    if (refusal == null) {
      waiting = worstCase;
      slice.expect(worstCase.times(calls));
    }
    if (failure != null) {
      reportBy(System.nanoTime() + RETRY);
    } else if (refusal == null) {
      reportBy(stinted ? answered + pace() / POLLS_PER_REPORT : System.nanoTime());
    }
    return refusal;
  }

  private @Nullable Refusal hopeless(Money worstCase) {
    long now = System.nanoTime();
    if (slice.couldCover(worstCase)) {
      return null;
    } else if (failure != null) {
      return now - failingSince < OUTAGE_PATIENCE
          ? null
          : Refusal.passing(
              "pool_unreachable",
              "this run has used its lease of the pool " + pool.name() + ", and " + failure);
    } else if (!isFresh(now)) {
      return null;
    } else if (!slice.fits(worstCase, pool.unspent())) {
      return Refusal.lasting(
          Refusal.CAP_SPENT,
          CAP,
          String.format(
              "the pool %s of %s a %s %s (%s used); it starts afresh at %s",
              pool.name(),
              pool.max(),
              pool.period(),
              pool.unspent().exceeds(Money.ZERO) ? "has no room for another call" : "is spent",
              pool.spent(),
              pool.end()));
    }
    return slice.fits(worstCase, pool.unspent().minus(pool.silent()))
        ? null
        : Refusal.passing(
            "pool_held",
            "the rest of the pool "
                + pool.name()
                + " is leased to runs that have stopped reporting; `docket recover` or `docket pool"
                + " --settle` frees it");
  }

  @Override
  public void hold(Money worstCase) {
    waiting = null;
    slice.hold(worstCase);
  }

  @Override
  public void settle(Money held, Money cost) {
    slice.settle(held, cost);
    used = System.nanoTime();
    reportBy(failure == null && slice.isRunningLow() ? used : used + pace());
  }

  /** Whether the last answer is recent enough to turn a call away on. */
  private boolean isFresh(long now) {
    return now - answered <= FRESH && now - periodEnd < 0;
  }

  private long pace() {
    return grant == null ? RETRY : grant.pace().toNanos();
  }

  /** Has a report made at that time, unless one comes sooner. */
  private void reportBy(long time) {
    if (reporting || (timer != null && due - time <= 0)) {
      return;
    } else if (timer != null) {
      timer.cancel(false);
    }
    due = time;
    timer =
        requireNonNull(site)
            .loop()
            .schedule(this::report, time - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  private void report() {
    long now = System.nanoTime();
    timer = null;
    reporting = true;
    // While the store is away a lease cannot be returned, so it may as well be used.
    boolean idle =
        waiting == null
            && !slice.isBusy()
            && failure == null
            && (now - used > IDLE || (grant != null && grant.contended()));
    if (idle || now - periodEnd >= 0) {
      slice.giveUp();
    }
    Claim claim = slice.claim(holder, pool.max(), !idle, waiting);
    String name = pool.name();
    courier.execute(
        () -> {
          Runnable outcome;
          try {
            Grant answer = pools.claim(name, claim);
            outcome = () -> granted(claim, answer, now);
          } catch (IOException | RuntimeException e) {
            outcome = () -> failed(String.valueOf(e.getMessage()));
          }
          try {
            requireNonNull(site).loop().execute(outcome);
          } catch (RejectedExecutionException e) {
            // The run has ended, and its last report follows.
          }
        });
  }

  private void granted(Claim claim, Grant answer, long asked) {
    Money before = Amounts.max(slice.granted(), claim.spent());
    slice.accept(claim, answer);
    grant = answer;
    pool = answer.pool();
    stinted = claim.wanted().exceeds(answer.limit());
    failure = null;
    answered = System.nanoTime();
    // Counted from the asking, so that the lease ends early rather than late.
    periodEnd = asked + Duration.between(pool.at(), pool.end()).toNanos();
    if (!answer.granted().equals(before)) {
      requireNonNull(site)
          .journal()
          .append(event(answer.granted().exceeds(before) ? "grant" : "return"));
    }
    resume();
    if (slice.isRunningLow()) {
      reportBy(answered);
    } else if (!slice.isSquare()) {
      reportBy(answered + Math.min(answer.contended() ? RETRY : pace(), periodEnd - answered));
    } else if (timer == null) {
      courier.execute(pools::close);
    }
  }

  private void failed(String reason) {
    if (failure == null) {
      failingSince = System.nanoTime();
      requireNonNull(site)
          .journal()
          .append(
              new Disclosure(
                  "pool-unreachable",
                  "For a time the store of the pool "
                      + pool.name()
                      + " could not be used, and the run had only its lease."));
    }
    failure = reason;
    resume();
    reportBy(System.nanoTime() + RETRY);
  }

  /** A call that still waits says so again. */
  private void resume() {
    reporting = false;
    waiting = null;
    requireNonNull(site).changed().run();
  }

  /** Reports the final spend and returns the rest, once the gateway's thread has ended. */
  public void end(Journal journal) {
    LeaseEvent end = event("end").endingAt(slice.spent());
    journal.append(end);
    Future<Balance> last = courier.submit(() -> deliver(end));
    courier.shutdown();
    try {
      journal.append(new Operations("pool", last.get(CLOSING_SECONDS, TimeUnit.SECONDS).toJson()));
    } catch (ExecutionException | TimeoutException e) {
      postpone(end, journal);
    } catch (InterruptedException e) {
      postpone(end, journal);
      Thread.currentThread().interrupt();
    }
  }

  private Balance deliver(LeaseEvent end) throws IOException {
    try (pools) {
      if (slice.unreported().exceeds(Money.ZERO)) {
        slice.giveUp();
        pools.claim(end.pool(), slice.claim(holder, pool.max(), false, null));
      }
      return pools.end(end.pool(), holder, end.spent());
    }
  }

  private void postpone(LeaseEvent end, Journal journal) {
    String remedy = "`docket recover`";
    try {
      settlements.add(end);
    } catch (IOException e) {
      remedy =
          "`docket pool "
              + end.pool()
              + " --settle "
              + holder
              + " --spent "
              + end.spent().spelled()
              + "`";
    }
    journal.append(
        new Disclosure(
            "pool-unsettled",
            "The store of the pool "
                + end.pool()
                + " could not be used when the run ended. Its lease stays counted until "
                + remedy
                + " settles it."));
  }
}
