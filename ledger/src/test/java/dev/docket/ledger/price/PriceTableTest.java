package dev.docket.ledger.price;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriceTableTest {
  private static final PriceTable TABLE = PriceTable.bundled();

  @TempDir Path folder;

  @Test
  void theBundledTablesDateAndDigestAreThoseOfItsFile() {
    assertThat(TABLE.asOf()).isEqualTo(TABLE.document().get("_meta").get("as_of").text());
    assertThat(TABLE.digest()).isEqualTo(Canonical.digest(TABLE.document()));
  }

  @ParameterizedTest
  @CsvSource({
    "gemini,gemini-3.8-flash,2026-12-31T23:59:59Z,,,1,0.75",
    "gemini,gemini-3.8-flash,2027-01-01T00:00:00Z,,,1,1.5",
    "gemini,gemini-3.8-flash,2027-01-02T00:00:00Z,flex,,1,0.75",
    "openai,gpt-5.4,2027-01-02T00:00:00Z,,,272000,2.5",
    "openai,gpt-5.4,2027-01-02T00:00:00Z,,,272001,5",
    "openai,gpt-5.4,2027-01-02T00:00:00Z,flex,,272001,2.5",
    "openai,gpt-5.4,2027-01-02T00:00:00Z,ultrafast,,1,20",
    "openai,gpt-6.2-sol-2026-12-01,2027-01-02T00:00:00Z,,,1,2",
    "openai,gpt-4-32k,2027-01-02T00:00:00Z,priority,,1,150",
    "xai,grok-4.3,2027-01-02T00:00:00Z,,,200000,2.5",
    "anthropic,claude-opus-5,2027-01-02T00:00:00Z,fast,us,1,11",
    "deepseek,deepseek-v4-pro,2027-01-04T02:00:00Z,,,1,1.32",
    "deepseek,deepseek-v4-pro,2027-01-02T02:00:00Z,,,1,0.66",
    "bedrock,arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-6,2027-01-02T00:00:00Z,,,1,3.3"
  })
  void datesTiersRegionsAndLengthChooseTheTariff(
      String provider,
      String model,
      Instant at,
      String tier,
      String region,
      long input,
      BigDecimal rate) {
    assertThat(
            TABLE
                .find(List.of(provider), model)
                .tariff(at, new Service(tier, region), input)
                .rates()
                .of(Item.INPUT))
        .isEqualByComparingTo(rate);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "claude-opus-4-10",
        "claude-haiku-4-5-max",
        "gemini-3.8-flash-ultra",
        "gpt-5.4-giga",
        "llama-9"
      })
  void aNameThatMerelyStartsTheSameIsAssumed(String model) {
    assertThat(TABLE.find(List.of("openai", "anthropic", "gemini"), model).isAssumed()).isTrue();
  }

  @Test
  void noTariffIsDearerThanItsCeiling() {
    for (PriceFamily family : TABLE.families()) {
      ModelPrices prices = new ModelPrices("m", family, null);
      for (String tier : Arrays.asList(null, "priority", "fast")) {
        for (long input : List.of(1L, 300_000L)) {
          Rates rates =
              prices
                  .tariff(Instant.parse("2027-01-04T02:00:00Z"), new Service(tier, "us"), input)
                  .rates();
          assertThat(List.of(Item.INPUT, Item.OUTPUT))
              .as("%s", family.json())
              .allMatch(
                  item ->
                      prices.ceilingFor(input).of(item).compareTo(rates.dearestWithin(item)) >= 0);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'families':[{'pattern':'m','input':'1'}]}|family 1 (m): the output price is missing",
        "{'families':[{'input':'1,5','output':'1'}]}|not a price",
        "{'families':[{'input':'1','output':'1','cached_inputs':'0'}]}|did you mean cached_input?",
        "{'_meta':{'currency':'EUR'},'families':[{'input':'1','output':'1'}]}|must be USD",
        "{'families':[}|not valid JSON",
        "[]|a list of"
      })
  void aBadTableIsRefusedWithItsCause(String json, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("p.json"), json.replace('\'', '"'));
    assertThatThrownBy(() -> PriceTable.load(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
