package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A call's usage and the tariffs that price it, by their ids in the ledger.
 *
 * @param usage all that the call used, its parts included
 * @param parts portions that another model served, each under its own tariff
 * @param stated the charge that the provider named itself, which replaces the arithmetic
 */
public record Bill(Usage usage, long tariff, List<Part> parts, @Nullable Money stated) {
  /** A portion of a call that another model served. */
  public record Part(String model, Usage usage, long tariff) {}

  public Bill(Usage usage, long tariff) {
    this(usage, tariff, List.of(), null);
  }

  /** The bill that the members of an event or a row describe. */
  public static Bill from(Usage usage, Json members) {
    List<Part> parts = new ArrayList<>();
    for (Json part : members.get("parts").items()) {
      parts.add(
          new Part(
              part.get("model").textOr("unknown"),
              Usage.from(part),
              part.get("tariff").longOr(-1)));
    }
    return new Bill(
        usage, members.get("tariff").longOr(-1), parts, Money.from(members.get("stated_cost_usd")));
  }

  /** The exact cost, given the rates for each tariff id. */
  public Money cost(LongFunction<Rates> rates) {
    if (stated != null) {
      return stated;
    }
    Usage rest = usage;
    Money cost = Money.ZERO;
    for (Part part : parts) {
      rest = rest.minus(part.usage());
      cost = cost.plus(rates.apply(part.tariff()).cost(part.usage()));
    }
    return cost.plus(rates.apply(tariff).cost(rest));
  }

  /** Adds everything but the usage to an event's data. */
  public void describe(JsonObject data) {
    data.put("tariff", tariff);
    if (!parts.isEmpty()) {
      data.put(
          "parts",
          Json.array(
              parts,
              part ->
                  part.usage().toJson().put("model", part.model()).put("tariff", part.tariff())));
    }
    if (stated != null) {
      data.put("stated_cost_usd", stated.usd().stripTrailingZeros().toPlainString());
    }
  }
}
