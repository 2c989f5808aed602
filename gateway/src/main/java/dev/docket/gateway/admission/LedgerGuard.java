package dev.docket.gateway.admission;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.ReceiptFold;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps calls from going out unrecorded: when the ledger is at its ceiling, or cannot be written.
 */
public final class LedgerGuard {
  public static final String EVENTS = "max_events";
  public static final String BYTES = "max_ledger_bytes";
  public static final String EVIDENCE = "evidence";

  /** Room kept for the events that end a run, and for each call that has yet to settle. */
  private static final int CLOSING_EVENTS = 7;

  private static final int EVENTS_PER_CALL = 3;
  private static final int BYTES_PER_EVENT = 1024;

  private final Settings settings;
  private final Journal journal;
  private final Admission admission;
  private volatile @Nullable Refusal full;
  private volatile @Nullable Refusal unwritable;
  private volatile Runnable relief = () -> {};

  /**
   * The limits on a ledger.
   *
   * @param failFast whether to stop the run when it cannot be written, rather than wait
   */
  public record Settings(@Nullable Long maxEvents, long maxBytes, boolean failFast) {}

  public LedgerGuard(Settings settings, Journal journal, Admission admission) {
    this.settings = settings;
    this.journal = journal;
    this.admission = admission;
  }

  /** Why nothing new may start, if that is so. Such a refusal is not itself recorded. */
  public @Nullable Refusal refusal() {
    if (full == null && (hasTooManyEvents() || hasTooManyBytes())) {
      relieve();
      if (hasTooManyEvents()) {
        reach(EVENTS, journal.events(), requireNonNull(settings.maxEvents()));
      } else if (hasTooManyBytes()) {
        reach(BYTES, journal.bytes(), settings.maxBytes());
      }
    }
    return current();
  }

  private long reserved() {
    return CLOSING_EVENTS + (admission.unsettled() + 1L) * EVENTS_PER_CALL;
  }

  private boolean hasTooManyEvents() {
    return settings.maxEvents() != null && journal.events() + reserved() > settings.maxEvents();
  }

  private boolean hasTooManyBytes() {
    return journal.bytes() + reserved() * BYTES_PER_EVENT > settings.maxBytes();
  }

  /** Gives it a way to move the journal to a new ledger, which it tries before stopping the run. */
  public void relieveBy(Runnable rotation) {
    relief = rotation;
  }

  /** Moves the journal to a new ledger, if the run rotates. */
  public void relieve() {
    relief.run();
  }

  /** The refusal in force, without looking at the ceilings again. */
  public @Nullable Refusal current() {
    return full != null ? full : unwritable;
  }

  public boolean isUnwritable() {
    return unwritable != null;
  }

  private void reach(String ceiling, long observed, long limit) {
    Refusal refusal =
        Refusal.lasting(
            503,
            ceiling,
            "the ledger has reached its "
                + ceiling
                + " of "
                + limit
                + ", less the room that ending the run needs");
    full = refusal;
    admission.stop(Json.object().put("limit", limit).put("observed", observed), refusal);
  }

  /** Hears how the last attempt to write went. */
  public void written(@Nullable IOException failure) {
    if (failure == null) {
      unwritable = null;
    } else if (unwritable == null) {
      String cause = BadInputException.cause(failure);
      Refusal refusal =
          Refusal.passing(
              EVIDENCE,
              "the ledger cannot be written (" + cause + "), and no call goes out unrecorded");
      unwritable = refusal;
      journal.append(
          new Disclosure(
              ReceiptFold.UNWRITABLE,
              "For a time the ledger could not be written ("
                  + cause
                  + "). Its events waited in memory, and new calls were refused."));
      if (settings.failFast()) {
        admission.stop(Json.object(), refusal);
      }
    }
  }
}
