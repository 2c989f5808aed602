package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a price table from a genai-prices catalogue. */
public final class Catalogue {
  private static final Map<String, String> PROVIDER_NAMES =
      Map.of("google", "gemini", "aws", "bedrock", "x-ai", "xai");

  private static final Map<String, Item> RATES =
      Map.ofEntries(
          Map.entry("input_mtok", Item.INPUT),
          Map.entry("cache_read_mtok", Item.CACHED_INPUT),
          Map.entry("cache_audio_read_mtok", Item.CACHED_AUDIO),
          Map.entry("cache_image_read_mtok", Item.CACHED_IMAGE),
          Map.entry("cache_write_mtok", Item.CACHE_WRITE),
          Map.entry("cache_write_1h_mtok", Item.CACHE_WRITE_1H),
          Map.entry("input_audio_mtok", Item.INPUT_AUDIO),
          Map.entry("input_image_mtok", Item.INPUT_IMAGE),
          Map.entry("input_video_mtok", Item.INPUT_VIDEO),
          Map.entry("output_mtok", Item.OUTPUT),
          Map.entry("output_reasoning_mtok", Item.REASONING),
          Map.entry("output_audio_mtok", Item.OUTPUT_AUDIO),
          Map.entry("output_image_mtok", Item.OUTPUT_IMAGE),
          Map.entry("output_video_mtok", Item.OUTPUT_VIDEO),
          Map.entry("web_searches_kcount", Item.WEB_SEARCH),
          Map.entry("storage_searches_kcount", Item.FILE_SEARCH),
          Map.entry("audio_hours", Item.AUDIO_SECOND));

  private Catalogue() {}

  /**
   * The table's document, with our own additions: newer models, limits and further variants.
   *
   * @throws BadInputException if the catalogue has another shape
   */
  public static JsonObject toTable(Json catalogue, LocalDate asOf) {
    Json additions = PriceTable.resource("additions.json");
    List<Json> families = new ArrayList<>(additions.get("families").items());
    int added = families.size();
    for (Json provider : catalogue.items()) {
      String id = provider.get("id").textOr("");
      for (Json model : provider.get("models").items()) {
        JsonObject family = family(PROVIDER_NAMES.getOrDefault(id, id), model);
        if (family != null) {
          families.add(family);
        }
      }
    }
    if (families.size() == added) {
      throw new BadInputException(
          "no priced model found; a catalogue is a list of providers, each with \"models\"");
    }
    families.replaceAll(family -> Amendments.apply(family, additions.get("amendments").items()));
    families.add(JsonReader.parse(PriceTable.ASSUMED));
    JsonObject meta =
        Json.object()
            .put("schema", PriceTable.SCHEMA)
            .put("as_of", asOf.toString())
            .put("currency", "USD")
            .put("unit", "per_million_tokens")
            .putAll(additions.get("_meta"));
    return Json.object()
        .put("_meta", meta)
        .put("families", new Json.Array(families))
        .put("fallback_marker", "assumed");
  }

  /** A table as a file: one family to a line, so that a refresh shows as a readable diff. */
  public static String format(JsonObject table) {
    String families =
        table.get("families").items().stream()
            .map(JsonText::compact)
            .collect(Collectors.joining(",\n"));
    return JsonText.pretty(table.without("families")).replaceFirst("\n}$", "")
        + ",\n  \"families\": [\n"
        + families
        + "\n]}\n";
  }

  /** Null for a model with no price that Docket can apply, which is then assumed and never free. */
  private static @Nullable JsonObject family(String provider, Json model) {
    Json prices = model.get("prices");
    List<Json> dated =
        prices instanceof Json.Array
            ? prices.items()
            : List.of(Json.object().put("prices", prices));
    List<Json> variants = new ArrayList<>();
    dated.forEach(entry -> variants.addAll(variants(entry, Json.object())));
    JsonObject family = CatalogueMatch.toPatterns(model.get("match"));
    if (variants.isEmpty() || family.size() == 0) {
      return null;
    }
    family.put("input", "0").put("output", "0").putAll(variants.remove(0));
    for (Json entry : model.get("price_variants").items()) {
      String tier = entry.get("when").get("service_tier").text();
      if (tier != null) {
        variants.addAll(variants(entry, Json.object().put("tier", tier)));
      }
    }
    return family
        .put("provider", provider)
        .put("source", provider + " " + model.get("id").textOr(""))
        .put("context_window", model.get("context_window").or(Json.ABSENT))
        .put("variants", variants.isEmpty() ? Json.ABSENT : new Json.Array(variants));
  }

  /** One variant for an entry's base rates, then one for each long-context threshold. */
  private static List<Json> variants(Json entry, JsonObject when) {
    Json constraint = entry.get("constraint");
    when.put("since", constraint.get("start_date"));
    if (constraint.get("start_time").exists()) {
      when.put(
          "hours", minute(constraint.get("start_time")) + "-" + minute(constraint.get("end_time")));
    }
    SortedMap<Long, JsonObject> byThreshold = new TreeMap<>();
    RATES.forEach(
        (name, item) -> {
          Json rate = entry.get("prices").get(name);
          if (!rate.isNothing()) {
            byThreshold
                .computeIfAbsent(-1L, start -> when.without())
                .put(item.rateName(), spell(item, rate.get("base").or(rate)));
          }
          for (Json tier : rate.get("tiers").items()) {
            byThreshold
                .computeIfAbsent(
                    tier.get("start").longOr(0), start -> when.without().put("above", start))
                .put(item.rateName(), spell(item, tier.get("price")));
          }
        });
    return List.copyOf(byThreshold.values());
  }

  private static String minute(Json time) {
    return time.textOr("").replaceFirst(":\\d\\dZ$", "");
  }

  private static String spell(Item item, Json value) {
    BigDecimal rate = value.decimal();
    if (rate == null) {
      throw new BadInputException(JsonText.compact(value) + " is not a price");
    }
    // From dollars an hour to dollars per thousand seconds.
    BigDecimal converted =
        item == Item.AUDIO_SECOND
            ? rate.divide(new BigDecimal("3.6"), 12, RoundingMode.HALF_EVEN)
            : rate;
    return converted.stripTrailingZeros().toPlainString();
  }
}
