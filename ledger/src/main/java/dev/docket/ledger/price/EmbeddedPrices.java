package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The families inside a receipt. Plain v1 finds one by model name; an itemised row names its id.
 */
public final class EmbeddedPrices {
  private final List<Family> families = new ArrayList<>();
  private final Map<Long, Family> byId = new HashMap<>();
  private final Map<String, Family> byModel = new HashMap<>();

  /**
   * One embedded family.
   *
   * @param assumed whether it was reached as the fallback
   */
  public record Family(List<Glob> globs, Rates rates, long id, boolean assumed) {}

  /**
   * Adds a family, reading the rates of the given kinds.
   *
   * @throws BadInputException if it is unusable
   */
  public void add(Json json, List<Item> kinds) {
    if (kinds.stream()
        .anyMatch(item -> json.get(item.rateName()) instanceof Json.Numeral n && !n.isInteger())) {
      throw new BadInputException("a price is a floating-point number");
    }
    if (json.get("pattern").exists() && json.get("pattern").text() == null) {
      throw new BadInputException("a pattern is not a string");
    }
    String pattern = json.get("pattern").textOr("*");
    Family family =
        new Family(
            Glob.split(pattern),
            Rates.from(json, kinds).complete(),
            json.get("id").longOr(-1),
            pattern.equals("*"));
    families.add(family);
    byId.putIfAbsent(family.id(), family);
    byModel.clear();
  }

  /**
   * The family that v1's rule gives a model: the first glob that fits, or else the first star.
   *
   * @throws BadInputException if there is none
   */
  public Family match(String model) {
    return byModel.computeIfAbsent(model, this::search);
  }

  /**
   * The family with an id.
   *
   * @throws BadInputException if there is none
   */
  public Family tariff(long id) {
    Family family = id < 0 ? null : byId.get(id);
    if (family == null) {
      throw new BadInputException("the price table has no tariff " + id);
    }
    return family;
  }

  private Family search(String model) {
    Family fallback = null;
    for (Family family : families) {
      for (Glob glob : family.globs()) {
        if (!glob.matchesEverything() && glob.matches(model)) {
          return new Family(family.globs(), family.rates(), family.id(), false);
        }
        if (glob.matchesEverything() && fallback == null) {
          fallback = new Family(family.globs(), family.rates(), family.id(), true);
        }
      }
    }
    if (fallback == null) {
      throw new BadInputException("the price table has no price for " + model);
    }
    return fallback;
  }
}
