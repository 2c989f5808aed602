package dev.docket.ledger.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Json;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LatenciesTest {
  @Property(seed = "3", tries = 200)
  void percentilesAreThoseOfTheSortedTimes(@ForAll long seed) {
    Random random = new Random(seed);
    long[] near = {-2, 0, 1000, 65_534, 1L << 40};
    long[] times =
        random
            .ints(1 + random.nextInt(300), 0, 1 + random.nextInt(near.length))
            .mapToLong(i -> near[i] + random.nextInt(4))
            .toArray();
    Latencies latencies = new Latencies();
    Arrays.stream(times).forEach(time -> latencies.add(Json.of(time)));
    latencies.add(Json.ABSENT);

    Json summary = latencies.toJson();

    Arrays.sort(times);
    Map.of("p50_ms", 50, "p95_ms", 95, "p99_ms", 99, "max_ms", 100)
        .forEach(
            (name, p) ->
                assertThat(summary.get(name))
                    .isEqualTo(Json.of(times[(int) Math.ceil(p * times.length / 100.0) - 1])));
    assertThat(summary.get("total_ms")).isEqualTo(Json.of(Arrays.stream(times).sum()));
    assertThat(summary.get("measured_calls")).isEqualTo(Json.of(times.length));
    assertThat(summary.get("total_rows")).isEqualTo(Json.of(times.length + 1));
  }
}
