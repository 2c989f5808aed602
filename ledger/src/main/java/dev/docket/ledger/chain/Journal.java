package dev.docket.ledger.chain;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.price.Tariff;
import java.io.IOException;

/**
 * Where a run's events go. The gateway sees only this, so a run can move from one ledger to the
 * next behind it. It is safe to use from any thread.
 */
public interface Journal {
  /** An event's place in the chain. */
  record Position(long seq, String hash) {}

  /** Adds an event to the chain. It reaches the operating system at the next {@link #flush}. */
  @CanIgnoreReturnValue
  Position append(Event event);

  /** The id of a tariff, which is recorded if this is its first use. */
  long tariffId(Tariff tariff);

  /** Hands all events to the operating system. After a failure they wait for the next attempt. */
  void flush() throws IOException;

  /** Waits until flushed events are on the disk. */
  void sync() throws IOException;

  long events();

  /** The size of the ledger, with the events that wait to be flushed. */
  long bytes();
}
