package dev.docket.gateway.admission;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops calls to one upstream after it has failed several times in a row. After a cool-down one
 * call probes it; while probes fail, the cool-down doubles.
 */
public final class Breaker {
  private final String upstream;
  private final Settings settings;
  private final Journal journal;
  private final LongSupplier nanos;
  private State state = new Closed(0);
  private long opened;

  /**
   * When a breaker opens, and for how long.
   *
   * @param threshold failures in a row; zero for never
   */
  public record Settings(long threshold, Duration cooldown, Duration longestCooldown) {}

  /** What a call showed of its upstream. */
  public enum Outcome {
    HEALTHY,
    FAILED,
    UNKNOWN
  }

  private sealed interface State {}

  private record Closed(long failures) implements State {}

  private record Open(long until, Duration cooldown) implements State {}

  private record Probing(Object probe, Duration cooldown) implements State {}

  Breaker(String upstream, Settings settings, Journal journal, LongSupplier nanos) {
    this.upstream = upstream;
    this.settings = settings;
    this.journal = journal;
    this.nanos = nanos;
  }

  /** Why no call can go just now, if none can. */
  public @Nullable Refusal refusal() {
    if (state instanceof Closed) {
      return null;
    }
    long left = state instanceof Open open ? open.until() - nanos.getAsLong() : 1;
    return left <= 0
        ? null
        : new Refusal(
            503,
            "breaker_open",
            "the upstream " + upstream + " keeps failing, so calls to it are paused",
            (left + 999_999_999) / 1_000_000_000);
  }

  /** A call goes. If the breaker is open, it is the probe. */
  void pass(Object call) {
    if (state instanceof Open open) {
      move(new Probing(call, open.cooldown()));
    }
  }

  /** Calls that left before the breaker opened say nothing about the time after. */
  public void report(Object call, Outcome outcome) {
    if (state instanceof Closed closed && outcome == Outcome.FAILED) {
      state = new Closed(closed.failures() + 1);
      if (closed.failures() + 1 == settings.threshold()) {
        open(settings.cooldown());
      }
    } else if (state instanceof Closed closed
        && outcome == Outcome.HEALTHY
        && closed.failures() > 0) {
      state = new Closed(0);
    } else if (state instanceof Probing probing && probing.probe().equals(call)) {
      switch (outcome) {
        case HEALTHY -> move(new Closed(0));
        case FAILED ->
            open(
                Collections.max(
                    List.of(
                        settings.cooldown(),
                        Collections.min(
                            List.of(
                                probing.cooldown().multipliedBy(2), settings.longestCooldown())))));
        case UNKNOWN -> move(new Open(nanos.getAsLong(), probing.cooldown()));
      }
    }
  }

  private void open(Duration cooldown) {
    opened++;
    move(new Open(nanos.getAsLong() + cooldown.toNanos(), cooldown));
  }

  private void move(State next) {
    state = next;
    journal.append(new BreakerMoved(upstream, state()));
  }

  /** {@code closed}, {@code open} or {@code half_open}. */
  public String state() {
    return state instanceof Closed ? "closed" : state instanceof Open ? "open" : "half_open";
  }

  long timesOpened() {
    return opened;
  }

  private record BreakerMoved(String upstream, String state) implements Event {
    @Override
    public String type() {
      return "x-docket.breaker";
    }

    @Override
    public JsonObject data() {
      return Json.object().put("state", state).put("upstream", upstream);
    }
  }
}
