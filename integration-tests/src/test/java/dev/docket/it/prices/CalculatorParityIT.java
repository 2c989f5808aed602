package dev.docket.it.prices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.provider.Provider;
import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Every first-party model, priced by our table and by genai-prices' own calculator. */
class CalculatorParityIT extends SandboxTest {
  private static final Map<String, String> PROVIDERS =
      Map.of(
          "openai",
          "openai",
          "anthropic",
          "anthropic",
          "gemini",
          "google",
          "deepseek",
          "deepseek",
          "xai",
          "x-ai",
          "mistral",
          "mistral");

  private static final String SCRIPT =
      """
      const { calcPrice, findProvider } = require(process.argv[2]);
      const words = (rule) => rule.or?.flatMap(words) ?? rule.and?.flatMap(words) ?? [rule.equals ?? rule.starts_with ?? rule.contains];
      const input = JSON.parse(require('fs').readFileSync(process.argv[3]));
      console.log(JSON.stringify(input.map((each) => {
        if (typeof each === 'string') return findProvider({ providerId: each }).models.flatMap((model) => words(model.match)).filter(Boolean);
        const options = { providerId: each.provider, timestamp: new Date(each.at), priceContext: each.tier ? { service_tier: each.tier } : undefined };
        return calcPrice(each.usage, each.model, options)?.total_price.toFixed(12) ?? null;
      })));
      """;

  private record Case(String provider, String model, Instant at, String tier, Usage usage) {
    Json toJson() {
      JsonObject counts =
          Json.object()
              .put("input_tokens", usage.input())
              .put("output_tokens", usage.output())
              .put("cache_read_tokens", usage.get(Item.CACHED_INPUT))
              .put("cache_write_tokens", usage.get(Item.CACHE_WRITE))
              .put("cache_write_1h_tokens", usage.get(Item.CACHE_WRITE_1H))
              .put("cache_audio_read_tokens", 0)
              .put("input_audio_tokens", usage.get(Item.INPUT_AUDIO));
      return Json.object()
          .put("provider", PROVIDERS.get(provider))
          .put("model", model)
          .put("at", at.toString())
          .put("tier", tier)
          .put("usage", counts);
    }
  }

  private List<Json> ask(Json questions) throws IOException {
    List<String> node =
        Sandbox.words(
            Needs.tool("node22/bin/node"),
            box.write("ask.cjs", SCRIPT),
            Needs.tool("agents/node_modules/@pydantic/genai-prices"),
            box.write("q.json", JsonText.compact(questions)));
    return box.start(Loopback.only(node)).finish().expect(0).json().items();
  }

  @Test
  void seededUsagesCostTheSameOrDifferForAKnownReason() throws IOException {
    Random random = new Random(5);
    List<String> providers = PROVIDERS.keySet().stream().sorted().toList();
    List<Json> models = ask(Json.strings(providers.stream().map(PROVIDERS::get).toList()));
    List<Case> cases = new ArrayList<>();
    for (int p = 0; p < providers.size(); p++) {
      for (Json model : models.get(p).items()) {
        for (int i = 0; i < 12; i++) {
          cases.add(random(providers.get(p), model.text(), random));
        }
      }
    }
    List<Json> theirs = ask(Json.array(cases, Case::toJson));

    PriceTable table = PriceTable.bundled();
    Map<List<String>, ModelPrices> found = new HashMap<>();
    Set<String> unexplained = new TreeSet<>();
    int same = 0;
    for (int i = 0; i < cases.size(); i++) {
      Case each = cases.get(i);
      ModelPrices prices =
          found.computeIfAbsent(
              List.of(each.provider, each.model),
              key -> table.find(Provider.named(each.provider).priceLists(), each.model));
      Money ours =
          prices
              .tariff(each.at, new Service(each.tier, null), each.usage.input())
              .rates()
              .cost(each.usage);
      Money expected = Money.orZero(theirs.get(i));
      if (ours.minus(expected).usd().abs().compareTo(new BigDecimal("1e-9")) < 0) {
        same++;
      } else if (!isExplained(each, prices, ours, expected)) {
        unexplained.add(
            each.provider
                + " "
                + each.model
                + " "
                + each.tier
                + ": "
                + ours
                + " against "
                + expected
                + " by "
                + prices.family().json().get("source").text());
      }
    }
    assertThat(unexplained).isEmpty();
    assertThat(same).isGreaterThan(cases.size() * 85 / 100).isGreaterThan(4000);
  }

  private static Case random(String provider, String model, Random random) {
    int input = 1 + random.nextInt(random.nextBoolean() ? 20_000 : 600_000);
    int cached = random.nextInt(input) / 2;
    int written = random.nextInt(input) / 4;
    Usage usage =
        Usage.of(input, cached, random.nextInt(30_000))
            .with(Item.CACHE_WRITE, written)
            .with(
                Item.CACHE_WRITE_1H, provider.equals("anthropic") ? random.nextInt(written + 1) : 0)
            .with(Item.INPUT_AUDIO, random.nextInt(4) == 0 ? random.nextInt(input) / 4 : 0);
    String tier =
        provider.equals("openai")
            ? Arrays.asList(null, null, null, null, "flex", "priority").get(random.nextInt(6))
            : null;
    return new Case(
        provider,
        model,
        Instant.parse("2026-12-01T00:00:00Z").plusSeconds(random.nextInt(60 * 86_400)),
        tier,
        usage);
  }

  private static boolean isExplained(Case each, ModelPrices prices, Money ours, Money theirs) {
    // A model or a tier with no token price is free or standard to the calculator, and assumed dear
    // by us.
    if (ours.exceeds(theirs)
        && ((prices.isAssumed() && theirs.equals(Money.ZERO)) || !prices.pricesTier(each.tier))) {
      return true;
    }
    // DeepSeek has no peak hours at weekends, which the catalogue has no way to say.
    if (each.provider.equals("deepseek")
        && each.at.atOffset(ZoneOffset.UTC).getDayOfWeek().getValue() > 5) {
      return ours.times(2).minus(theirs).usd().abs().compareTo(new BigDecimal("1e-8")) < 0;
    }
    // For some of Mistral's models a later source has other figures, and we take those.
    return each.provider.equals("mistral")
        && prices.family().json().get("max_output").exists()
        && prices.family().json().get("pattern").isNothing();
  }

  @Test
  void theBundledTableIsWhatImportMakesOfTheCatalogue() throws IOException {
    PriceTable bundled = PriceTable.bundled();
    Result imported =
        box.docket(
                "prices",
                "import",
                Needs.shared("prices/genai-prices.json"),
                "--as-of",
                bundled.asOf())
            .expect(0);
    assertThat(PriceTable.load(box.write("p.json", imported.out())).digest())
        .isEqualTo(bundled.digest());
    assertThat(box.docket("prices", "claude-opus-5").expect(0).out())
        .contains("cache_write_1h   10", "fast tier: token rates times 2", "genai-prices");
    box.docket("prices", "import", box.write("empty.json", "[]")).expect(43);
  }
}
