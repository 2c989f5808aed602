package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.text.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What has been learnt of one answer so far. Dialects fill it in, event by event. */
public final class Answer {
  /** No call has a billion tokens; such a count is a fault, and is not believed. */
  private static final BigDecimal MOST_BELIEVABLE = BigDecimal.valueOf(1_000_000_000);

  private static final Money DEAREST_CALL = Money.of("100000");
  private static final Set<String> STANDARD =
      Set.of(
          "",
          "default",
          "standard",
          "auto",
          "on_demand",
          "unspecified",
          "global",
          "not_available",
          "traffic_type_unspecified");

  final JsonObject counts = Json.object();
  final ToolRequests tools = new ToolRequests();

  /** Uses of hosted tools that were seen in the content, by kind, each under its id. */
  private final Map<Item, Set<String>> uses = new EnumMap<>(Item.class);

  final List<Share> shares = new ArrayList<>();
  final Set<String> unpriced = new TreeSet<>();
  @Nullable String model;
  @Nullable String id;
  @Nullable String tier;
  @Nullable String region;
  @Nullable Money stated;
  long textChars;

  /** The model has stopped generating. */
  boolean stopped;

  /** The counts are the whole call's, not a running total. */
  boolean countsAreFinal;

  /** Nothing more is to come, so the client may act on what it has. */
  boolean ended;

  /** The provider goes on working after this exchange, and bills when it is done. */
  boolean continues;

  /** The provider says that it does not bill this answer, whatever it counted. */
  boolean unbilled;

  /** A count made no sense. */
  boolean suspect;

  /** The part of a call that another model served. */
  public record Share(String model, Usage usage) {}

  /** Takes the first model that is named. */
  void model(Json name) {
    if (model == null && !name.textOr("").isBlank()) {
      model = name.textOr("");
    }
  }

  void tier(Json name) {
    tier = name.text() == null ? tier : unlessStandard(name);
  }

  void region(Json name) {
    region = name.text() == null ? region : unlessStandard(name);
  }

  private static @Nullable String unlessStandard(Json name) {
    String lower = name.textOr("").toLowerCase(Locale.ROOT);
    return STANDARD.contains(lower) ? null : Printable.shorten(lower.replace("on_demand_", ""), 40);
  }

  /** Takes newer counts. They are running totals, so each replaces the last and none is added. */
  void counts(Json newer) {
    overwrite(counts, newer);
  }

  private static void overwrite(JsonObject older, Json newer) {
    if (newer instanceof JsonObject members) {
      members.forEach(
          (name, value) -> {
            if (older.get(name) instanceof JsonObject nested && value instanceof JsonObject) {
              overwrite(nested, value);
            } else if (value.isTruthy() || older.get(name).isNothing()) {
              older.put(name, copy(value));
            }
          });
    }
  }

  /** Events share their parts, so none of theirs may become one that is overwritten. */
  private static Json copy(Json value) {
    if (!(value instanceof JsonObject)) {
      return value;
    }
    JsonObject copy = Json.object();
    overwrite(copy, value);
    return copy;
  }

  /** A count's value, rounded up. One that makes no sense is zero, and marks the answer suspect. */
  long count(Json value) {
    if (value.isNothing()) {
      return 0;
    }
    BigDecimal number = value.decimal();
    if (number == null || number.signum() < 0 || number.compareTo(MOST_BELIEVABLE) > 0) {
      suspect = true;
      return 0;
    }
    return number.setScale(0, RoundingMode.CEILING).longValueExact();
  }

  long count(String name) {
    return count(counts.get(name));
  }

  void text(Json text) {
    textChars += text.textOr("").length();
  }

  /** Notes a tool call, whole or in part; its arguments are generated text too. */
  void tool(String key, Json name, Json arguments) {
    textChars += tools.add(key, name.text(), arguments);
  }

  void use(Item fee, String id) {
    uses.computeIfAbsent(fee, kind -> new HashSet<>()).add(id);
  }

  long uses(Item fee) {
    return uses.getOrDefault(fee, Set.of()).size();
  }

  /** Takes the charge that the provider names, in dollars, if it is a believable one. */
  void stated(@Nullable BigDecimal usd) {
    if (usd != null && usd.signum() >= 0 && !new Money(usd).exceeds(DEAREST_CALL)) {
      stated = new Money(usd.setScale(12, RoundingMode.CEILING));
    }
  }
}
