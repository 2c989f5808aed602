package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Glob;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Adds to imported families what providers publish and catalogues have no place for. */
final class Amendments {
  private Amendments() {}

  /**
   * The family after each amendment whose {@code sources} globs fit its source. {@code set}
   * replaces members, {@code defaults} fills in missing ones, {@code derive} adds a rate as a
   * multiple of the input rate wherever cache writes are priced, {@code hourly} adds conditions to
   * the variants that name hours, and {@code variants} are appended.
   */
  static Json apply(Json original, List<Json> amendments) {
    JsonObject family = Json.object().putAll(original);
    for (Json amendment : amendments) {
      if (!Glob.anyMatches(
          Glob.split(amendment.get("sources").textOr("")), family.get("source").textOr(""))) {
        continue;
      }
      family =
          Json.object()
              .putAll(amendment.get("defaults"))
              .putAll(family)
              .putAll(amendment.get("set"));
      derive(family, amendment.get("derive"));
      List<Json> variants = new ArrayList<>();
      for (Json variant : family.get("variants").items()) {
        JsonObject amended =
            Json.object()
                .putAll(variant)
                .putAll(variant.get("hours").exists() ? amendment.get("hourly") : Json.ABSENT);
        derive(amended, amendment.get("derive"));
        variants.add(amended);
      }
      variants.addAll(amendment.get("variants").items());
      family.put("variants", variants.isEmpty() ? Json.ABSENT : new Json.Array(variants));
    }
    return family;
  }

  private static void derive(JsonObject rates, Json factors) {
    BigDecimal input = rates.get("input").decimal();
    if (input != null
        && rates.get("cache_write").exists()
        && factors instanceof JsonObject multiples) {
      multiples.forEach(
          (name, factor) -> {
            String rate = input.multiply(factor.decimal()).stripTrailingZeros().toPlainString();
            rates.put(name, rates.get(name).or(Json.of(rate)));
          });
    }
  }
}
