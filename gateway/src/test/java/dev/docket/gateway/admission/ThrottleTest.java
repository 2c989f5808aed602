package dev.docket.gateway.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.RecordedJournal;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest {
  private final AtomicLong nanos = new AtomicLong(-5);
  private final RecordedJournal journal = new RecordedJournal();

  private void after(long millis) {
    nanos.addAndGet(millis * 1_000_000);
  }

  @Test
  void theMinuteSlidesAndARefusalUsesNothingUp() {
    RateLimit limit = new RateLimit(2L, null, nanos::get);
    assertThat(limit.take()).isNull();
    after(20_000);
    assertThat(limit.take()).isNull();
    assertThat(limit.take().retryAfterSeconds()).isEqualTo(40);
    after(40_000);
    assertThat(limit.take()).isNull();
    assertThat(limit.take().retryAfterSeconds()).isEqualTo(20);
  }

  @ParameterizedTest
  @CsvSource({"3,3,334", "0.5,1,2000"})
  void theBucketHoldsOneSecondsWorthAndAtLeastOneCall(
      BigDecimal rate, int burst, long refillMillis) {
    RateLimit limit = new RateLimit(null, rate, nanos::get);
    after(60_000);
    assertThat(Stream.generate(limit::take).limit(10).filter(Objects::isNull)).hasSize(burst);
    after(refillMillis);
    assertThat(Stream.generate(limit::take).limit(10).filter(Objects::isNull)).hasSize(1);
  }

  @Test
  void aBreakerOpensOnFailuresInARowAndOneProbeDecides() {
    Throttle throttle =
        new Throttle(
            new RateLimit(null, null, nanos::get),
            new Breaker.Settings(2, Duration.ofSeconds(10), Duration.ofSeconds(15)),
            journal,
            nanos::get);
    Breaker breaker = throttle.breaker("a");
    List.of(
            Breaker.Outcome.FAILED,
            Breaker.Outcome.HEALTHY,
            Breaker.Outcome.FAILED,
            Breaker.Outcome.UNKNOWN)
        .forEach(outcome -> breaker.report("call", outcome));
    assertThat(throttle.pass(breaker, "early")).isNull();
    breaker.report("call", Breaker.Outcome.FAILED);
    breaker.report("early", Breaker.Outcome.HEALTHY);
    assertThat(throttle.pass(breaker, "call").retryAfterSeconds()).isEqualTo(10);
    assertThat(throttle.pass(throttle.breaker("b"), "call")).isNull();

    after(10_000);
    assertThat(throttle.pass(breaker, "probe")).isNull();
    assertThat(throttle.pass(breaker, "call")).isNotNull();
    breaker.report("probe", Breaker.Outcome.FAILED);
    assertThat(throttle.pass(breaker, "call").retryAfterSeconds()).isEqualTo(15);

    after(15_000);
    assertThat(throttle.pass(breaker, "abandoned")).isNull();
    breaker.report("abandoned", Breaker.Outcome.UNKNOWN);
    assertThat(throttle.pass(breaker, "probe")).isNull();
    breaker.report("probe", Breaker.Outcome.HEALTHY);
    assertThat(throttle.describeBreakers())
        .hasToString("{\"a\":{\"opened\":2,\"state\":\"closed\"}}");
    assertThat(journal.types).hasSize(7);
  }
}
