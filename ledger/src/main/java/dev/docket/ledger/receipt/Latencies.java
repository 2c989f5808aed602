package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import java.util.Arrays;

/** Exact percentiles of call times. It keeps eight bytes for each timed call. */
public final class Latencies {
  private long[] times = new long[64];
  private int measured;
  private long rows;

  /** Counts a row, with its {@code latency_ms} if it has one. */
  public void add(Json millis) {
    rows++;
    if (millis instanceof Json.Whole whole) {
      times = measured == times.length ? Arrays.copyOf(times, measured + measured / 2) : times;
      times[measured++] = whole.value();
    }
  }

  /** The receipt's {@code latency}, which is absent if nothing was measured. */
  public Json toJson() {
    if (measured == 0) {
      return Json.ABSENT;
    }
    Arrays.sort(times, 0, measured);
    Counter total = new Counter();
    Arrays.stream(times, 0, measured).forEach(total::add);
    return Json.object()
        .put("max_ms", percentile(100))
        .put("measured_calls", measured)
        .put("method", "nearest-rank")
        .put("p50_ms", percentile(50))
        .put("p95_ms", percentile(95))
        .put("p99_ms", percentile(99))
        .put("total_ms", Totals.integer(total.value()))
        .put("total_rows", rows);
  }

  private long percentile(long p) {
    return times[(int) ((p * measured + 99) / 100) - 1];
  }
}
