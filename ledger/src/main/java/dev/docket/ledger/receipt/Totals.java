package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Sums of rows: the whole run, each model, and each source of usage. */
public final class Totals {
  private final Sum all = new Sum();
  private final SortedMap<String, Sum> byModel = new TreeMap<>(JsonObject.CODE_POINT_ORDER);
  private long reported;
  private long estimated;
  private long asserted;

  /** The calls, tokens and cost of some rows. */
  public static final class Sum {
    private long calls;
    private final Counter input = new Counter();
    private final Counter cached = new Counter();
    private final Counter output = new Counter();
    private Money cost = Money.ZERO;

    private void add(Usage usage, Money amount) {
      calls++;
      input.add(usage.input());
      cached.add(usage.get(Item.CACHED_INPUT));
      output.add(usage.output());
      cost = cost.plus(amount);
    }

    public Money cost() {
      return cost;
    }

    public JsonObject toJson() {
      return Json.object()
          .put("cached_input_tokens", integer(cached.value()))
          .put("calls", calls)
          .put("cost_usd", cost.spelled())
          .put("input_tokens", integer(input.value()))
          .put("output_tokens", integer(output.value()));
    }
  }

  /**
   * Counts a row.
   *
   * @param row its members, of which this reads the source and who asserted it
   */
  public void add(String model, Usage usage, Money cost, Json row) {
    all.add(usage, cost);
    byModel.computeIfAbsent(model, name -> new Sum()).add(usage, cost);
    reported += row.get("usage_source").is("reported") ? 1 : 0;
    estimated += row.get("usage_source").is("estimated") ? 1 : 0;
    asserted += row.get("asserted_by").is("agent") ? 1 : 0;
  }

  public long calls() {
    return all.calls;
  }

  public Money cost() {
    return all.cost;
  }

  public Map<String, Sum> byModel() {
    return byModel;
  }

  /** {@code reported}, {@code estimated} or {@code mixed}. */
  public String basis() {
    return estimated == 0 ? "reported" : reported == 0 ? "estimated" : "mixed";
  }

  /** The receipt's {@code totals}, less the basis and the assumed models. */
  public JsonObject toJson() {
    List<Map.Entry<String, Sum>> dearestFirst = new ArrayList<>(byModel.entrySet());
    dearestFirst.sort((a, b) -> b.getValue().cost.compareTo(a.getValue().cost));
    return all.toJson()
        .put("asserted_calls", asserted)
        .put(
            "by_model",
            Json.array(
                dearestFirst, model -> model.getValue().toJson().put("model", model.getKey())))
        .put("total_tokens", integer(all.input.value().add(all.output.value())))
        .put("usage_estimated_calls", estimated)
        .put("usage_reported_calls", reported);
  }

  static Json integer(BigInteger value) {
    return value.bitLength() < Long.SIZE
        ? Json.of(value.longValue())
        : new Json.Numeral(value.toString());
  }
}
