package dev.docket.ledger.price;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariantTest {
  private static Variant variant(String members) {
    return Variant.from(JsonReader.parse("{" + members.replace('\'', '"') + "}"));
  }

  /** The first of January 2027 is a Friday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'hours':'01:00-04:00'|2027-01-01T00:59|false",
        "'hours':'01:00-04:00'|2027-01-01T01:00|true",
        "'hours':'01:00-04:00'|2027-01-01T04:00|false",
        "'hours':'22:00-02:00'|2027-01-01T21:59|false",
        "'hours':'22:00-02:00'|2027-01-01T22:00|true",
        "'hours':'22:00-02:00'|2027-01-01T01:59|true",
        "'hours':'22:00-02:00'|2027-01-01T02:00|false",
        "'weekdays_only':true|2027-01-01T23:59|true",
        "'weekdays_only':true|2027-01-02T00:00|false",
        "'since':'2027-01-02'|2027-01-01T23:59|false",
        "'since':'2027-01-02'|2027-01-02T00:00|true"
      })
  void aTimeConditionTurnsAtItsEdge(String members, LocalDateTime utc, boolean holds) {
    assertThat(variant(members).holds(utc, Service.STANDARD, 1)).isEqualTo(holds);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'times':-1",
        "'times':101",
        "'times':'half'",
        "'hours':'01:00'",
        "'since':'tomorrow'"
      })
  void aSenselessConditionOrFactorIsRefused(String members) {
    assertThatThrownBy(() -> variant(members)).isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @CsvSource({"0,0", "100,200"})
  void aFactorScalesTokenRatesAndLeavesFees(int times, BigDecimal input) {
    Rates rates =
        variant("'times':" + times)
            .applyTo(Rates.from(Json.object().put("input", 2).put("web_searches", 10), Item.ALL));

    assertThat(rates.of(Item.INPUT)).isEqualByComparingTo(input);
    assertThat(rates.of(Item.WEB_SEARCH)).isEqualByComparingTo("10");
  }

  @Test
  void onlyTheConditionsThatAreSetAreNamed() {
    assertThat(variant("'times':2").conditions()).isEmpty();
    assertThat(
            variant(
                    "'since':'2027-01-02','hours':'01:00-04:00','weekdays_only':true,'tier':'flex','region':'us','above':9")
                .conditions())
        .containsExactly(
            "since 2027-01-02",
            "01:00-04:00 UTC",
            "weekdays",
            "flex tier",
            "region us",
            "above 9 input tokens");
  }
}
