package dev.docket.supervisor.run;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.signing.Attester;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run's journal, which moves from one segment's ledger to the next between two events. */
public final class Segments implements Journal {
  private final Clock clock;

  /** A tariff keeps its id for the whole run, since an open call's estimate names it. */
  private final Map<Tariff, Long> tariffs = new HashMap<>();

  private volatile Segment current;
  private Handover handover;
  private Json tag = Json.ABSENT;

  /** Writes to a segment, all of whose events so far the handover has seen. */
  Segments(Segment current, Handover handover, Clock clock) {
    this.current = current;
    this.handover = handover;
    this.clock = clock;
  }

  Segment current() {
    return current;
  }

  synchronized Handover handover() {
    return handover;
  }

  @Override
  public synchronized Position append(Event event) {
    JsonObject data = event.data();
    if (event.type().equals(SessionStart.TYPE)) {
      data = data.without().put(Series.MEMBER, tag);
    }
    handover.see(event.type(), data);
    return current.ledger().append(new Handover.Copy(event.type(), data));
  }

  @Override
  public synchronized long tariffId(Tariff tariff) {
    return tariffs.computeIfAbsent(
        tariff,
        first -> {
          append(new TariffUsed(tariffs.size(), first));
          return (long) tariffs.size();
        });
  }

  /**
   * Ends the current segment and begins the next. If that fails, nothing has changed.
   *
   * @param introduce writes the next one's first events; null to repeat this one's
   * @return the segment that ended, which has yet to be closed
   */
  synchronized Segment turn(SessionEnd end, @Nullable Runnable introduce) throws IOException {
    Segment ended = current;
    ended.ledger().flush();
    Segment next = ended.successor(clock);
    ended.ledger().end(List.of(handover.closing(next.names()), end), this);
    begin(next, introduce);
    return ended;
  }

  /** Goes on in the segment that the current one, which has ended, names as its next. */
  synchronized void begin(Segment next, @Nullable Runnable introduce) {
    Handover earlier = handover;
    Series place = earlier.following(current.ledger().head());
    tag = Json.object().put("number", place.number()).put("run", place.run());
    current = next;
    handover = new Handover(clock.instant());
    if (introduce == null) {
      earlier.repeat(next.names(), this);
    } else {
      introduce.run();
    }
    append(new Operations(Series.MEMBER, place.place()));
  }

  /** Ends the last segment, and derives its receipt. */
  Segment.Closed close(SessionEnd end, Attester attester, DocketDirectory spare)
      throws IOException {
    if (handover().series().isRotated()) {
      append(handover().closing(Json.NULL));
    }
    return current.close(end, attester, spare);
  }

  @Override
  public synchronized void flush() throws IOException {
    current.ledger().flush();
  }

  @Override
  public void sync() throws IOException {
    current.ledger().sync();
  }

  @Override
  public long events() {
    return current.ledger().events();
  }

  @Override
  public long bytes() {
    return current.ledger().bytes();
  }
}
