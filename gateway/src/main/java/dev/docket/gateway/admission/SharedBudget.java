package dev.docket.gateway.admission;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.price.Money;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Dollars that other runs draw on too, of which this run has a slice at a time. Everything is
 * called on the gateway's thread, and nothing may wait.
 */
public interface SharedBudget {
  /** The name under which a spent pool is recorded as a crossed cap. */
  String CAP = "pool";

  /**
   * Starts drawing.
   *
   * @param loop the gateway's thread
   * @param changed to be run there whenever a waiting call may get another answer
   */
  void open(ScheduledExecutorService loop, Journal journal, Runnable changed);

  /** The run's own room, narrowed to what all runs together have not spent. */
  Budget.Room narrow(Budget.Room own);

  /** Whether a call may go on the slice that is in hand. */
  boolean covers(Money worstCase);

  /**
   * Asks for more, for a call that is not covered.
   *
   * @param waiting how many calls are in line, this one included
   * @return why waiting is no use; null if the call should wait
   */
  @Nullable Refusal askFor(Money worstCase, int waiting);

  void hold(Money worstCase);

  void settle(Money held, Money cost);
}
