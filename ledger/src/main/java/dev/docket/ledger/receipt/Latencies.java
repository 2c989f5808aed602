package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import java.util.Arrays;

/** Exact percentiles of call times. Usual times are only counted; each other one is kept. */
public final class Latencies {
  private static final int USUAL_MILLIS = 1 << 16;

  private long[] counts = new long[0];
  private long[] unusual = new long[16];
  private int kept;
  private final Counter total = new Counter();
  private long measured;
  private long rows;

  /** Counts a row, with its {@code latency_ms} if it has one. */
  public void add(Json latency) {
    rows++;
    if (!(latency instanceof Json.Whole whole)) {
      return;
    }
    long millis = whole.value();
    measured++;
    total.add(millis);
    if (millis >= 0 && millis < USUAL_MILLIS) {
      if (millis >= counts.length) {
        counts = Arrays.copyOf(counts, 2 * Integer.highestOneBit((int) millis + 1));
      }
      counts[(int) millis]++;
    } else {
      unusual = kept == unusual.length ? Arrays.copyOf(unusual, kept + kept / 2) : unusual;
      unusual[kept++] = millis;
    }
  }

  /** The receipt's {@code latency}, which is absent if nothing was measured. */
  public Json toJson() {
    if (measured == 0) {
      return Json.ABSENT;
    }
    Arrays.sort(unusual, 0, kept);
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

  /**
   * In order, the kept times that are negative come before the counted ones, and the rest after.
   */
  private long percentile(long p) {
    long index = (p * measured + 99) / 100 - 1;
    if (index < kept && unusual[(int) index] < 0) {
      return unusual[(int) index];
    }
    long below = Arrays.stream(unusual, 0, kept).filter(millis -> millis < 0).count();
    for (int millis = 0; millis < counts.length; millis++) {
      below += counts[millis];
      if (index < below) {
        return millis;
      }
    }
    return unusual[(int) (index - (measured - kept))];
  }
}
