package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import java.math.BigInteger;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Exact percentiles of call times, kept as a count for each distinct millisecond. */
public final class Latencies {
  private final NavigableMap<Long, long[]> counts = new TreeMap<>();
  private long measured;
  private long rows;

  /** Counts a row, with its {@code latency_ms} if it has one. */
  public void add(Json millis) {
    rows++;
    if (millis instanceof Json.Whole whole) {
      counts.computeIfAbsent(whole.value(), value -> new long[1])[0]++;
      measured++;
    }
  }

  /** The receipt's {@code latency}, which is absent if nothing was measured. */
  public Json toJson() {
    if (measured == 0) {
      return Json.ABSENT;
    }
    BigInteger total = BigInteger.ZERO;
    for (Map.Entry<Long, long[]> count : counts.entrySet()) {
      total =
          total.add(
              BigInteger.valueOf(count.getKey()).multiply(BigInteger.valueOf(count.getValue()[0])));
    }
    return Json.object()
        .put("max_ms", counts.lastKey())
        .put("measured_calls", measured)
        .put("method", "nearest-rank")
        .put("p50_ms", percentile(50))
        .put("p95_ms", percentile(95))
        .put("p99_ms", percentile(99))
        .put("total_ms", Totals.integer(total))
        .put("total_rows", rows);
  }

  private long percentile(int p) {
    long rank = (p * measured + 99) / 100;
    for (Map.Entry<Long, long[]> count : counts.entrySet()) {
      rank -= count.getValue()[0];
      if (rank <= 0) {
        return count.getKey();
      }
    }
    return counts.lastKey();
  }
}
