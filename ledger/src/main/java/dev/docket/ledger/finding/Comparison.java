package dev.docket.ledger.finding;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a later run differs from an earlier one, by their receipts. */
public record Comparison(Json left, Json right) {
  /** One figure in both runs. */
  public record Change(String name, BigDecimal left, BigDecimal right, boolean money) {
    /** By how many percent it grew; null if it grew from nothing. */
    public @Nullable BigDecimal percent() {
      if (left.signum() == 0) {
        return right.signum() == 0 ? BigDecimal.ZERO : null;
      }
      return right.subtract(left).scaleByPowerOfTen(2).divide(left, 1, RoundingMode.HALF_EVEN);
    }

    public String spell(BigDecimal value) {
      return money ? new Money(value).spelled() : value.toPlainString();
    }

    JsonObject toJson() {
      Function<BigDecimal, Json> write =
          value -> money ? Json.of(spell(value)) : new Json.Numeral(value.toPlainString());
      BigDecimal percent = percent();
      return Json.object()
          .put("delta", write.apply(right.subtract(left)))
          .put("left", write.apply(left))
          .put("percent", percent == null ? null : percent.toPlainString())
          .put("right", write.apply(right));
    }
  }

  public List<Change> totals() {
    return Stream.of(
            "cost_usd totals.cost_usd",
            "calls totals.calls",
            "input_tokens totals.input_tokens",
            "cached_input_tokens totals.cached_input_tokens",
            "output_tokens totals.output_tokens",
            "refused_calls model_calls.denied",
            "failed_calls model_calls.errors",
            "tool_calls tools.calls",
            "tool_failures tools.failures",
            "files_changed files.changed",
            "latency_p95_ms latency.p95_ms")
        .map(figure -> figure.split("[ .]", -1))
        .map(
            words ->
                new Change(
                    words[0],
                    number(left.get(words[1]).get(words[2])),
                    number(right.get(words[1]).get(words[2])),
                    words[0].endsWith("usd")))
        .toList();
  }

  /** The cost of each model that either run used. */
  public List<Change> models() {
    Map<String, BigDecimal> before = costs(left);
    Map<String, BigDecimal> after = costs(right);
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .map(
            model ->
                new Change(
                    model,
                    before.getOrDefault(model, BigDecimal.ZERO),
                    after.getOrDefault(model, BigDecimal.ZERO),
                    true))
        .toList();
  }

  /**
   * For tools, files and findings, what only the later run has and what only the earlier one has.
   */
  public JsonObject lists() {
    Function<Json, List<Json>> rules =
        receipt ->
            receipt.get("findings").items().stream().map(finding -> finding.get("rule")).toList();
    return Json.object()
        .put("files", difference(receipt -> receipt.get("files").get("top_paths").items()))
        .put("findings", difference(rules))
        .put("tools", difference(receipt -> receipt.get("tools").get("names").items()));
  }

  /** Whether the cost has grown by more than a percentage. Any growth from nothing has. */
  public boolean grewBeyond(BigDecimal percent) {
    Change cost = totals().get(0);
    return cost.right()
            .subtract(cost.left())
            .scaleByPowerOfTen(2)
            .compareTo(cost.left().multiply(percent))
        > 0;
  }

  public JsonObject toJson() {
    JsonObject totals = Json.object();
    totals().forEach(change -> totals.put(change.name(), change.toJson()));
    return lists()
        .put("left", left.get("docket_number").or(Json.NULL))
        .put("models", Json.array(models(), change -> change.toJson().put("model", change.name())))
        .put("right", right.get("docket_number").or(Json.NULL))
        .put("totals", totals);
  }

  private JsonObject difference(Function<Json, List<Json>> list) {
    BiFunction<Json, Json, Json> only =
        (has, lacks) -> {
          Set<Json> items = new LinkedHashSet<>(list.apply(has));
          list.apply(lacks).forEach(items::remove);
          return new Json.Array(List.copyOf(items));
        };
    return Json.object()
        .put("added", only.apply(right, left))
        .put("removed", only.apply(left, right));
  }

  private static Map<String, BigDecimal> costs(Json receipt) {
    Map<String, BigDecimal> costs = new LinkedHashMap<>();
    receipt
        .get("totals")
        .get("by_model")
        .items()
        .forEach(model -> costs.put(ModelResponse.modelOf(model), number(model.get("cost_usd"))));
    return costs;
  }

  private static BigDecimal number(Json value) {
    return requireNonNullElse(value.decimal(), BigDecimal.ZERO);
  }
}
