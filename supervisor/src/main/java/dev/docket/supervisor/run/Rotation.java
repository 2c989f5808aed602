package dev.docket.supervisor.run;

import dev.docket.gateway.Gateway;
import dev.docket.gateway.admission.Spend;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Interval;
import dev.docket.supervisor.policy.Keys;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a run moves to its next segment. The move happens on the gateway's thread, between
 * two steps of any call; the receipt is derived on another.
 */
final class Rotation {
  private final RunOptions options;
  private final DocketDirectory spare;
  private final Clock clock;
  private final Segments segments;
  private final String run;
  private final Recovery.@Nullable Orphan orphan;
  private final ScheduledExecutorService clerk =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "docket-rotation");
            thread.setDaemon(true);
            return thread;
          });

  /**
   * Creates a run's first ledger, unless it has one.
   *
   * @param orphan the run to go on with, if any
   */
  Rotation(
      RunOptions options, Recovery.@Nullable Orphan orphan, DocketDirectory spare, Clock clock) {
    this.options = options;
    this.orphan = orphan;
    this.spare = spare;
    this.clock = clock;
    this.segments =
        orphan != null
            ? orphan.segments()
            : new Segments(
                Segment.create(options.directory(), clock), new Handover(clock.instant()), clock);
    this.run = orphan != null ? orphan.run() : segments.current().sessionId();
  }

  Segments segments() {
    return segments;
  }

  /** The session id of the first segment, which stays the run's name. */
  String run() {
    return run;
  }

  /** Writes the first events, and tells a gateway that is not open yet what the run has used. */
  void begin(Runnable introduce, Gateway gateway) {
    if (orphan == null) {
      introduce.run();
      return;
    }
    Json used = segments.handover().total();
    Series.Sum billed = Series.Sum.from(used);
    gateway.resumeFrom(
        new Spend(billed.usd(), billed.tokens()),
        used.get("admitted_calls").longOr(0),
        used.get("tool_calls").longOr(0));
    try {
      closeLater(segments.turn(orphan.end(), introduce));
    } catch (IOException e) {
      throw Segment.unwritable(options.directory(), e);
    }
    segments.append(
        new Disclosure(
            "supervisor-restarted",
            "The supervisor died and was started again. Its caps go on from the spend in its"
                + " ledger."));
  }

  /** How long the run had lasted when this supervisor took it over. */
  Duration inherited() {
    return orphan == null
        ? Duration.ZERO
        : Duration.between(segments.handover().runBegan(), clock.instant());
  }

  /** Rotates from now on, if the policy says so. */
  void start(Gateway gateway) {
    Duration every = Interval.of(options.policy().get(Keys.ROTATE));
    if (every != null) {
      gateway.rotateBy(() -> turn(gateway));
      Future<?> unused =
          clerk.scheduleWithFixedDelay(
              gateway::rotate, every.toMillis(), every.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private boolean turn(Gateway gateway) {
    try {
      closeLater(segments.turn(end(null, gateway.breach().getNow(null), false), null));
      return true;
    } catch (IOException e) {
      segments.append(
          new Disclosure(
              "rotation-failed",
              "A new segment could not be begun ("
                  + BadInputException.cause(e)
                  + "), so this one went on."));
      return false;
    }
  }

  boolean hasTurned() {
    return segments.handover().series().isRotated();
  }

  /** The last event of the current segment. */
  SessionEnd end(@Nullable Long exitCode, @Nullable String breached, boolean interrupted) {
    Handover segment = segments.handover();
    Duration lasted = Duration.between(segment.began(), clock.instant());
    return new SessionEnd(
        exitCode,
        lasted.isNegative() ? Duration.ZERO : lasted,
        breached,
        interrupted,
        segment.cost(),
        false);
  }

  private void closeLater(Segment ended) {
    clerk.execute(
        () -> {
          try {
            // Recovery takes a receipt to mean that the next segment has its opening.
            segments.flush();
            segments.sync();
            ended.close(null, options.attester(), spare);
            markLatest(ended);
          } catch (IOException | RuntimeException e) {
            ended.abandon();
            segments.append(
                new Disclosure(
                    "receipt-failed",
                    "The receipt of the segment "
                        + ended.docketNumber()
                        + " could not be written. Run `docket recover` once this run has ended."));
          }
        });
  }

  private void markLatest(Segment closed) throws IOException {
    if (closed.isIn(options.directory())) {
      options.directory().markLatest(closed.docketNumber());
    }
  }

  /** Waits for the receipts of earlier segments. The gateway must have closed. */
  void stop() {
    CompletableFuture.runAsync(clerk::shutdown, clerk).join();
  }

  /** Closes the last segment. */
  Segment.Closed close(SessionEnd end) throws IOException {
    Segment.Closed closed = segments.close(end, options.attester(), spare);
    markLatest(segments.current());
    return closed;
  }
}
