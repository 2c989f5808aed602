package dev.docket.ledger.finding;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.EmbeddedPrices;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs every rule over a ledger's events, pairing each answer with its request on the way. */
public final class Findings implements Consumer<Entry> {
  private static final int MOST_UNANSWERED = 100_000;

  private final List<Rule> rules =
      List.of(
          new RunawayLoop(),
          EventRule.writeScope(),
          EventRule.toolChanged(),
          new RetryStorm(),
          new CacheMiss(),
          CallRule.fatContext(),
          EventRule.fatToolPayload(),
          EventRule.policyDenials(),
          CallRule.estimatedUsage(),
          CallRule.premiumForSmallCalls(),
          new Concentration());

  private final EmbeddedPrices tariffs = new EmbeddedPrices();
  private final EmbeddedPrices byName = new EmbeddedPrices();

  /** Fingerprints by call id. Another writer's calls have no id, and are taken to end in order. */
  private final Map<Long, String> unanswered = new LinkedHashMap<>();

  private int calls;

  /** Takes a receipt's price families, for a ledger that does not record its own. */
  public void priceBy(Json receipt) {
    receipt
        .get("price_table")
        .get("document")
        .get("families")
        .items()
        .forEach(family -> add(byName, family));
  }

  private static void add(EmbeddedPrices prices, Json family) {
    try {
      prices.add(family, Item.ALL);
    } catch (BadInputException e) {
      // Verification reports it; here its calls only go without prices.
    }
  }

  @Override
  public void accept(Entry event) {
    Json data = event.data();
    for (Rule rule : rules) {
      rule.event(event);
    }
    if (event.is(TariffUsed.TYPE)) {
      add(tariffs, data);
    } else if (event.is(ModelRequest.TYPE)
        && !Asserted.marks(data)
        && unanswered.size() < MOST_UNANSWERED) {
      unanswered.put(data.get("call").longOr(-event.seq()), data.get("fingerprint").textOr(""));
    } else if (event.is(ModelError.TYPE)) {
      answer(data);
    } else if (event.is(ModelResponse.TYPE)) {
      String model = ModelResponse.modelOf(data);
      BilledCall call =
          new BilledCall(
              calls++,
              event.seq(),
              model,
              Usage.from(data.get("usage")),
              Money.orZero(data.get("cost_usd")),
              data.get("usage_source").is("estimated"),
              answer(data),
              prices(model, data));
      for (Rule rule : rules) {
        rule.call(call);
      }
    }
  }

  @CanIgnoreReturnValue
  private String answer(Json data) {
    if (Asserted.marks(data) || unanswered.isEmpty()) {
      return "";
    }
    return requireNonNullElse(
        unanswered.remove(
            data.get("call") instanceof Json.Whole id
                ? id.value()
                : unanswered.keySet().iterator().next()),
        "");
  }

  private EmbeddedPrices.@Nullable Family prices(String model, Json data) {
    try {
      return data.get("stated_cost_usd").exists()
          ? null
          : data.get("tariff") instanceof Json.Whole id
              ? tariffs.tariff(id.value())
              : byName.match(model);
    } catch (BadInputException e) {
      return null;
    }
  }

  private List<Rule.Fired> fired() {
    return rules.stream().flatMap(rule -> rule.findings().stream()).toList();
  }

  /** The findings, the most serious first, as a receipt holds them. */
  public Json toJson() {
    return Json.array(fired(), each -> each.finding().toJson());
  }

  /**
   * What the findings account for together. Each call counts once, so it is never more than the
   * spend.
   */
  public Money attributed() {
    long[] micros = new long[calls];
    fired().forEach(each -> each.blame().raise(micros));
    return new Money(BigDecimal.valueOf(Arrays.stream(micros).sum(), 6));
  }
}
