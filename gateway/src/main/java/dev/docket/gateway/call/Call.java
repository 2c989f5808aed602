package dev.docket.gateway.call;

import dev.docket.gateway.admission.Applicant;
import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.admission.Budget;
import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.dialect.ChatCompletions;
import dev.docket.gateway.dialect.Dialect;
import dev.docket.gateway.dialect.Reading;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One billable call, from asking to go until it is billed. Its hold is released in one place. */
public final class Call implements Applicant {
  /** Stored bodies are cut here, so that even all-escapes fits a ledger line. */
  private static final int MOST_RECORDED_BYTES = 2 << 20;

  /** The smallest output limit that every provider takes. */
  private static final long SMALLEST_LIMIT = 16;

  private final Calls run;
  private final CallRequest request;
  private final Carrier carrier;
  private final String model;
  private final ModelPrices prices;
  private final Breaker breaker;
  private final @Nullable Bounds bounds;
  private long limit;
  private @Nullable String backgroundKey;
  private Spend hold = Spend.NONE;
  private State state = new Waiting();

  /** What carries a call to the provider and its answer back. */
  public interface Carrier {
    /**
     * The call is admitted and recorded.
     *
     * @param edited the body to send in place of the agent's; null to send that
     * @param hideUsageEvent whether the stream will have a usage event that the agent did not ask
     *     for
     */
    void send(@Nullable ByteBuffer edited, boolean hideUsageEvent);

    void refuse(Refusal refusal);

    /** Answers the call from the cache, if that can be done. */
    boolean replay(String circuitState);
  }

  /**
   * How an answer arrived.
   *
   * @param status null if none came
   */
  public record Delivery(@Nullable Long status, long bytes, @Nullable Keeper keeper) {
    public Delivery(@Nullable Long status, long bytes) {
      this(status, bytes, null);
    }
  }

  /**
   * Has a whole answer in hand, to cache under a key.
   *
   * @param store takes the data of the event that a replay of it would record
   */
  public record Keeper(String key, Consumer<JsonObject> store) {}

  private sealed interface State {}

  private record Waiting() implements State {}

  record Forwarded(long id, Instant at, long startNanos, boolean streaming) implements State {
    long millis() {
      return (System.nanoTime() - startNanos) / 1_000_000;
    }
  }

  private record Settled() implements State {}

  public Call(Calls run, CallRequest request, Carrier carrier) {
    this.run = run;
    this.request = request;
    this.carrier = carrier;
    this.model = run.name(request.model());
    this.breaker = run.throttle.breaker(run.bounded(request.route().name()));
    this.prices = run.pricing.of(request.route(), model, model);
    Dialect dialect = request.operation().dialect();
    this.bounds = dialect == null ? null : new Bounds(dialect, request.body(), prices);
    if (bounds != null) {
      limit = bounds.limit();
      hold = run.withOverruns(model, bounds.worstCase(limit));
    }
  }

  /** Asks to go. The carrier hears the answer, now or later. */
  public void start() {
    Refusal refusal = run.screen(request);
    if (refusal == null && run.admission.caps().hard() && run.admission.caps().needMetering()) {
      refusal = HardCap.unbounded(request, prices);
    }
    if (refusal != null) {
      refused(refusal);
    } else if (carrier.replay(breaker.state())) {
      state = new Settled();
    } else {
      run.admission.apply(this);
    }
  }

  @Override
  public @Nullable Refusal lastCheck() {
    return run.throttle.pass(breaker, this);
  }

  /** Tells the upstream's breaker what this call has shown. */
  public void report(Breaker.Outcome outcome) {
    breaker.report(this, outcome);
  }

  /** The id that its events share, once it is admitted. */
  public long id() {
    return state instanceof Forwarded call ? call.id() : 0;
  }

  /** How its answers are read; null if they cannot be. */
  public @Nullable Dialect dialect() {
    return request.operation().dialect();
  }

  public boolean isWaiting() {
    return state instanceof Waiting;
  }

  /** Gives up a call that still waits, for the given reason. */
  public void abandon(Refusal why) {
    if (run.admission.withdraw(this)) {
      refused(why);
    }
  }

  @Override
  public Spend worstCase() {
    return hold;
  }

  @Override
  public void shrinkTo(Budget.Room room) {
    if (bounds != null && room.tooSmallFor(hold) != null && HardCap.limitMember(request) != null) {
      limit =
          Math.min(
              bounds.limit(),
              Math.max(
                  bounds.limitWithin(room),
                  Math.max(SMALLEST_LIMIT, HardCap.smallestLimit(request))));
      hold = bounds.worstCase(limit);
    }
  }

  @Override
  public void refused(Refusal refusal) {
    state = new Settled();
    carrier.refuse(run.deny(request.route().name(), model, refusal));
  }

  @Override
  public void admitted() {
    RequestBody body = request.body();
    Forwarded call =
        new Forwarded(run.nextId(), run.pricing.now(), System.nanoTime(), request.streaming());
    state = call;
    List<String> edits = new ArrayList<>();
    Map<String, Json> changes = new LinkedHashMap<>();
    boolean askUsage = call.streaming() && needsUsageOption();
    if (askUsage) {
      changes.put("stream_options.include_usage", Json.TRUE);
      edits.add("stream_options.include_usage");
    }
    if (bounds != null && limit < bounds.limit()) {
      HardCap.lowering(request, limit)
          .forEach(
              (path, lower) -> {
                changes.put(path, Json.of(lower));
                edits.add(path + "=" + lower);
              });
      run.journal.append(
          new Disclosure(
              "output-limit-lowered",
              "The output limit of a call to " + model + " was lowered to fit the hard cap."));
    }
    String text = run.recordBodies ? run.secrets.mask(body.text(MOST_RECORDED_BYTES)) : null;
    ModelRequest.Wire wire =
        new ModelRequest.Wire(
            request.method(),
            run.secrets.maskName(request.path()),
            call.streaming(),
            body.fingerprint(request.path()),
            body.sha256(),
            body.length(),
            text);
    Bill estimate =
        bounds == null
            ? null
            : run.pricing
                .price(prices, call.at(), Service.STANDARD, bounds.estimate(Usage.NONE, 0))
                .bill();
    run.journal.append(
        new ModelRequest(
            call.id(), request.route().name(), model, wire, estimate, hold.usd(), edits));
    if (bounds == null) {
      run.journal.append(
          new Disclosure(
              "unmetered-call",
              run.describe(request) + " may be billed, and its cost is not in the totals."));
    }
    carrier.send(changes.isEmpty() ? null : body.with(changes), askUsage);
  }

  private boolean needsUsageOption() {
    return request.operation().dialect() instanceof ChatCompletions
        && request.route().vendor().needsUsageOption()
        && !request.signed()
        && !request.body().member("stream_options.include_usage").isTrue();
  }

  /**
   * Bills the call by what its answer said, estimating whatever it did not. One that the provider
   * goes on working on keeps its hold, and is billed by a later answer.
   */
  public void answered(Reading reading, Delivery delivery) {
    if (!(state instanceof Forwarded call)) {
      return;
    }
    if (bounds == null) {
      settle(Spend.NONE);
      return;
    }
    if (reading.continuesAs() != null) {
      if (backgroundKey == null) {
        backgroundKey = request.route().name() + " " + reading.continuesAs();
        Call earlier = run.background.put(backgroundKey, this);
        if (earlier != null) {
          earlier.backgroundKey = null;
          earlier.answered(Reading.none("the provider gave its id to another call"), delivery);
        }
      }
      return;
    }
    if (backgroundKey != null) {
      run.background.remove(backgroundKey);
    }
    Usage usage =
        reading.doubt() == null
            ? reading.usage()
            : bounds.estimate(reading.usage(), reading.textChars());
    settle(
        new Billing(run, request, model, call, hold)
            .record(reading, usage, delivery, limit == bounds.limit()));
  }

  /** Ends a call that the provider did not bill. */
  public void failed(@Nullable Long status, String code, String error) {
    if (state instanceof Forwarded call) {
      run.journal.append(
          new ModelError(
              call.id(),
              request.route().name(),
              model,
              status,
              code,
              run.secrets.mask(error),
              call.millis()));
      settle(Spend.NONE);
    }
  }

  private void settle(Spend cost) {
    report(Breaker.Outcome.UNKNOWN);
    state = new Settled();
    run.admission.settle(hold, cost);
  }
}
