package dev.docket.it.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.EmbeddedPrices;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.Latencies;
import dev.docket.ledger.receipt.ReceiptFormat;
import dev.docket.ledger.receipt.Totals;
import dev.docket.ledger.text.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Edits a receipt as a forger would: one change, and then whatever would give it away. */
final class Forgery {
  private Forgery() {}

  /** The path of every member and element, outermost first. */
  static List<List<Object>> paths(Json value) {
    List<List<Object>> paths = new ArrayList<>();
    BiConsumer<Object, Json> visit =
        (step, child) -> {
          paths.add(List.of(step));
          paths(child)
              .forEach(rest -> paths.add(Stream.concat(Stream.of(step), rest.stream()).toList()));
        };
    if (value instanceof JsonObject object) {
      object.forEach(visit::accept);
    }
    for (int i = 0; i < value.items().size(); i++) {
      visit.accept(i, value.items().get(i));
    }
    return paths;
  }

  static Json at(Json root, List<?> path) {
    Json value = root;
    for (Object step : path) {
      value = step instanceof Integer index ? value.items().get(index) : value.get((String) step);
    }
    return value;
  }

  /** A copy in which the values stand in place of the one at the path: none removes it. */
  static Json replace(Json root, List<?> path, Json... values) {
    Object step = path.get(0);
    List<Json> inPlace =
        path.size() == 1
            ? List.of(values)
            : List.of(replace(at(root, List.of(step)), path.subList(1, path.size()), values));
    if (step instanceof Integer index) {
      List<Json> items = new ArrayList<>(root.items());
      items.remove((int) index);
      items.addAll(index, inPlace);
      return new Json.Array(items);
    }
    JsonObject copy =
        Json.object()
            .putAll(root)
            .put((String) step, inPlace.isEmpty() ? Json.ABSENT : inPlace.get(0));
    // An object cannot have a name twice, so a second copy goes under a name beside it.
    return inPlace.size() > 1 ? copy.put(step + "_", inPlace.get(1)) : copy;
  }

  /** The same, with the path written as {@code a.0.b}. */
  static Json set(Json root, String dotted, Json... values) {
    return replace(
        root,
        Stream.of(dotted.split("\\."))
            .map(step -> step.matches("\\d+") ? (Object) Integer.valueOf(step) : step)
            .toList(),
        values);
  }

  /** A different value of the same kind, as plausible as can be. */
  static Json changed(Json value) {
    if (value instanceof Json.Whole whole) {
      return Json.of(whole.value() > 0 ? whole.value() - 1 : 1);
    } else if (value instanceof Json.Text text) {
      String old = text.value();
      int last = old.length() - 1;
      return Json.of(
          old.matches(".*\\p{XDigit}") && !old.contains(":")
              ? old.substring(0, last) + (old.charAt(last) == '1' ? '2' : '1')
              : "x" + old);
    } else if (value instanceof JsonObject object) {
      return object.without().put("added", true);
    } else if (value instanceof Json.Array) {
      return new Json.Array(
          Stream.concat(value.items().stream(), Stream.of(Json.of("added"))).toList());
    }
    return Json.of(!value.isTrue());
  }

  /** Prices the rows again, and makes the totals, the latency and the digests agree with them. */
  static Json repair(Json receipt) {
    boolean itemized = receipt.get("format").is(ReceiptFormat.ITEMIZED);
    Totals totals = new Totals();
    Latencies latencies = new Latencies();
    List<Json> rows = new ArrayList<>();
    try {
      EmbeddedPrices prices = new EmbeddedPrices();
      receipt
          .get("price_table")
          .get("document")
          .get("families")
          .items()
          .forEach(family -> prices.add(family, Item.ALL));
      for (Json row : receipt.get("appendix").get("usage").items()) {
        Usage usage = Usage.from(row);
        Money cost =
            (itemized
                    ? Bill.from(usage, row).cost(id -> prices.tariff(id).rates())
                    : prices.match(ModelResponse.modelOf(row)).rates().cost(usage.basic()))
                .rounded();
        rows.add(Json.object().putAll(row).put("cost_usd", cost.spelled()));
        totals.add(ModelResponse.modelOf(row), usage, cost, row);
        latencies.add(row.get("latency_ms"));
      }
    } catch (BadInputException e) {
      return receipt;
    }
    JsonObject repaired =
        Json.object()
            .putAll(set(receipt, "appendix.usage", new Json.Array(rows)))
            .put("latency", latencies.toJson());
    repaired.put(
        "totals",
        Json.object()
            .putAll(receipt.get("totals"))
            .putAll(totals.toJson())
            .put("cost_basis", totals.basis() + ": repaired"));
    for (String member : List.of("policy", "price_table")) {
      repaired.put(
          member,
          Json.object()
              .putAll(receipt.get(member))
              .put("digest", Canonical.digest(receipt.get(member).get("document"))));
    }
    return set(repaired, "model_calls.count", Json.of(rows.size()));
  }

  /** A ledger with these events, chained afresh. */
  static String rechain(List<Json> events) {
    StringBuilder ledger = new StringBuilder();
    String prev = LedgerFacts.GENESIS;
    for (int seq = 0; seq < events.size(); seq++) {
      JsonObject event =
          Json.object().putAll(events.get(seq)).without("hash").put("seq", seq).put("prev", prev);
      prev = Canonical.digest(event);
      ledger.append(new String(Canonical.of(event.put("hash", prev)), UTF_8)).append('\n');
    }
    return ledger.toString();
  }
}
