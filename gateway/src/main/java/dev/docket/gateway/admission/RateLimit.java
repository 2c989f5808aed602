package dev.docket.gateway.admission;

import dev.docket.ledger.json.Json;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls a minute, in a sliding window, and calls a second, from a bucket that holds one second's
 * worth.
 */
public final class RateLimit {
  private static final long SECOND = 1_000_000_000;
  private static final long MINUTE = 60 * SECOND;

  private final @Nullable Long perMinute;
  private final @Nullable BigDecimal perSecond;
  private final LongSupplier nanos;
  private final Deque<Long> lastMinute = new ArrayDeque<>();
  private double bucket = Double.MAX_VALUE;
  private long filledAt;
  private long refused;

  public RateLimit(@Nullable Long perMinute, @Nullable BigDecimal perSecond, LongSupplier nanos) {
    this.perMinute = perMinute;
    this.perSecond = perSecond;
    this.nanos = nanos;
    this.filledAt = nanos.getAsLong();
  }

  /** Counts a call, or refuses it and counts nothing. */
  public @Nullable Refusal take() {
    if (perMinute == null && perSecond == null) {
      return null;
    }
    long now = nanos.getAsLong();
    while (!lastMinute.isEmpty() && now - lastMinute.element() >= MINUTE) {
      lastMinute.remove();
    }
    if (perMinute != null && lastMinute.size() >= perMinute) {
      return refuse(
          perMinute + " calls a minute", (double) (lastMinute.element() + MINUTE - now) / SECOND);
    }
    if (perSecond != null) {
      double rate = perSecond.doubleValue();
      bucket = Math.min(Math.max(rate, 1), bucket + rate * (double) (now - filledAt) / SECOND);
      filledAt = now;
      if (bucket < 1) {
        return refuse(perSecond.toPlainString() + " calls a second", (1 - bucket) / rate);
      }
      bucket--;
    }
    if (perMinute != null) {
      lastMinute.add(now);
    }
    return null;
  }

  private Refusal refuse(String limit, double seconds) {
    refused++;
    return new Refusal(
        429, "rate_limited", "the policy allows " + limit, (long) Math.ceil(seconds));
  }

  public long refused() {
    return refused;
  }

  /** The receipt's {@code ops.rate_limiter}; absent if there is no limit. */
  public Json describe() {
    return perMinute == null && perSecond == null
        ? Json.ABSENT
        : Json.object()
            .put("max_calls_per_minute", Json.ofNullable(perMinute))
            .put("max_calls_per_second", Json.of(perSecond))
            .put("refused", refused);
  }
}
