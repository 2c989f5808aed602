package dev.docket.gateway.admission;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The last word on a call that the budget would admit: its upstream's breaker, then the rate limit.
 */
public final class Throttle {
  private final RateLimit rate;
  private final Function<String, Breaker> newBreaker;
  private final Map<String, Breaker> breakers = new TreeMap<>();

  public Throttle(RateLimit rate, Breaker.Settings settings, Journal journal, LongSupplier nanos) {
    this.rate = rate;
    this.newBreaker = upstream -> new Breaker(upstream, settings, journal, nanos);
  }

  public Breaker breaker(String upstream) {
    return breakers.computeIfAbsent(upstream, newBreaker);
  }

  /** Lets a call go, or says why not. */
  public @Nullable Refusal pass(Breaker breaker, Object call) {
    Refusal refusal = breaker.refusal();
    refusal = refusal != null ? refusal : rate.take();
    if (refusal == null) {
      breaker.pass(call);
    }
    return refusal;
  }

  public RateLimit rate() {
    return rate;
  }

  public Map<String, Breaker> breakers() {
    return Collections.unmodifiableMap(breakers);
  }

  /** The receipt's {@code ops.circuit_breaker}; absent if none ever opened. */
  public Json describeBreakers() {
    JsonObject tripped = Json.object();
    breakers.forEach(
        (upstream, breaker) ->
            tripped.put(
                upstream,
                breaker.timesOpened() == 0
                    ? Json.ABSENT
                    : Json.object()
                        .put("opened", breaker.timesOpened())
                        .put("state", breaker.state())));
    return tripped.size() == 0 ? Json.ABSENT : tripped;
  }
}
