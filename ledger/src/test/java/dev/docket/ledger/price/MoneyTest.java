package dev.docket.ledger.price;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Json;
import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoneyTest {
  @ParameterizedTest
  @CsvSource({
    "0,0.00",
    "12.5,12.50",
    "0.018,0.018000",
    "0.0000025,0.000002",
    "0.0000075,0.000008",
    "0.0099999996,0.01",
    "1e3,1000.00"
  })
  void isSpelledAsTheFormatSays(String amount, String spelled) {
    assertThat(Money.of(amount).spelled()).isEqualTo(spelled);
  }

  @Property(seed = "3")
  void spellingLosesAtMostHalfAMillionthAndReadsBack(
      @ForAll @LongRange(max = 1_000_000_000_000_000L) long units,
      @ForAll @IntRange(max = 12) int scale) {
    Money exact = new Money(BigDecimal.valueOf(units, scale));
    Money read = Money.from(Json.of(exact.spelled()));
    assertThat(read).isEqualTo(exact.rounded());
    assertThat(read.minus(exact).usd().abs()).isLessThanOrEqualTo(new BigDecimal("0.0000005"));
    assertThat(exact.spelled()).matches("\\d+\\.(\\d{2}|\\d{2}(?!0000)\\d{4})");
  }

  @Property(seed = "4")
  void threeCountsCostWhatV1Says(
      @ForAll @LongRange(max = 1L << 40) long input,
      @ForAll @LongRange(max = 1L << 40) long cached,
      @ForAll @LongRange(max = 1L << 40) long output) {
    Rates rates =
        Rates.from(
            Json.object().put("input", "1.25").put("cached_input", "0.125").put("output", "10"),
            Item.ALL);
    long nanos = Math.max(input - cached, 0) * 1250 + cached * 125 + output * 10_000;
    assertThat(rates.cost(Usage.of(input, cached, output)))
        .isEqualTo(new Money(BigDecimal.valueOf(nanos, 9)));
  }
}
