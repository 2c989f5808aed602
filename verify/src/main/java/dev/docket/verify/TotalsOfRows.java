package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.Totals;
import dev.docket.ledger.text.Printable;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks on {@code totals}, once the rows have been priced and summed. */
final class TotalsOfRows {
  private final Json totals;
  private final Totals rows;
  private final Json sums;
  private final Verdicts out;

  TotalsOfRows(Json totals, Totals rows, Verdicts out) {
    this.totals = totals;
    this.rows = rows;
    this.sums = rows.toJson();
    this.out = out;
  }

  /** An amount is a decimal string or an integer, never a float. */
  static boolean sameAmount(Json stated, Money actual) {
    return !(stated instanceof Json.Numeral numeral && !numeral.isInteger())
        && actual.equals(Money.from(stated));
  }

  void judge(Money recomputed, Set<String> assumed) {
    String wrongCalls = counts("calls");
    Json cost = totals.get("cost_usd").exists() ? totals.get("cost_usd") : Json.of(0);
    String wrongCost =
        sameAmount(cost, recomputed)
            ? null
            : "totals.cost_usd is "
                + Verdicts.show(cost)
                + ", but the rows cost "
                + recomputed.spelled();
    out.judge(
        "totals",
        wrongCalls != null ? wrongCalls : wrongCost,
        "%s over %s",
        recomputed,
        Printable.count(rows.calls(), "call"));
    out.judge(
        "token-totals",
        counts("input_tokens", "output_tokens", "total_tokens"),
        "%s tokens",
        Verdicts.show(sums.get("total_tokens")));
    if (totals.get("cached_input_tokens").exists()) {
      out.judge(
          "cached-totals",
          counts("cached_input_tokens"),
          "%s cached input tokens",
          Verdicts.show(sums.get("cached_input_tokens")));
    }
    Set<Json> disclosed = new HashSet<>(totals.get("assumed_price_models").items());
    String hidden =
        assumed.stream()
            .filter(model -> !disclosed.contains(Json.of(model)))
            .findFirst()
            .map(model -> model + " has an assumed price, and the receipt does not say so")
            .orElse(null);
    out.judge(
        "assumed-prices",
        hidden,
        "%s",
        assumed.isEmpty()
            ? "no price was assumed"
            : "assumed, and disclosed: " + String.join(", ", assumed));
    out.judge("by-model-totals", byModel(), "%s", Printable.count(rows.byModel().size(), "model"));
    out.judge(
        "usage-source-counts",
        sources(),
        "%s reported, %s estimated, %s asserted by the agent",
        count("usage_reported_calls"),
        count("usage_estimated_calls"),
        count("asserted_calls"));
    basis();
  }

  private String count(String member) {
    return Verdicts.show(sums.get(member));
  }

  private @Nullable String counts(String... members) {
    String first = null;
    for (String member : members) {
      String problem = out.compareCount("totals." + member, totals.get(member), sums.get(member));
      first = first == null ? problem : first;
    }
    return first;
  }

  private @Nullable String byModel() {
    if (!(totals.get("by_model") instanceof Json.Array listed)) {
      return "totals.by_model is not a list";
    }
    Map<String, Totals.Sum> unlisted = new TreeMap<>(rows.byModel());
    for (Json entry : listed.values()) {
      Totals.Sum sum = unlisted.remove(entry.get("model").textOr(""));
      if (sum == null) {
        return Verdicts.show(entry.get("model")) + " is listed twice, or has no rows";
      }
      JsonObject actual = sum.toJson();
      boolean same =
          Stream.of("calls", "input_tokens", "cached_input_tokens", "output_tokens")
              .allMatch(name -> Verdicts.sameCount(entry.get(name), actual.get(name)));
      if (!same || !sameAmount(entry.get("cost_usd"), sum.cost())) {
        return "the entry for " + Verdicts.show(entry.get("model")) + " is not the sum of its rows";
      }
    }
    return unlisted.isEmpty()
        ? null
        : unlisted.keySet().iterator().next() + " has rows but is not listed";
  }

  private @Nullable String sources() {
    return Stream.of("usage_reported_calls", "usage_estimated_calls", "asserted_calls")
        .filter(name -> !Verdicts.sameCount(totals.get(name), sums.get(name)))
        .findFirst()
        .map(
            name ->
                "totals."
                    + name
                    + " is "
                    + Verdicts.show(totals.get(name))
                    + ", but the rows give "
                    + count(name))
        .orElse(null);
  }

  /** The class that a {@code cost_basis} opens with. */
  static String basisOf(Json totals) {
    return totals.get("cost_basis").textOr("").split(":", -1)[0].strip().toLowerCase(Locale.ROOT);
  }

  private void basis() {
    String stated = basisOf(totals);
    if (stated.equals("quota mode")) {
      out.skip("cost-basis", "quota mode: the receipt claims no dollars");
    } else if (stated.equals(rows.basis()) || (stated.equals("estimated") && rows.calls() == 0)) {
      out.pass("cost-basis", "%s", stated);
    } else {
      out.fail("cost-basis", "the receipt says \"%s\", but its rows are %s", stated, rows.basis());
    }
  }
}
