package dev.docket.ledger.receipt;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import java.util.List;

/**
 * One billed call, as a receipt lists it.
 *
 * @param json the row's members, without its proof
 */
public record Row(long seq, String model, Bill bill, Money cost, JsonObject json) {
  /** Members that go from the event to the row as they are, if the event has them. */
  private static final List<String> COPIED =
      List.of("hold_usd", "latency_ms", "parts", "service_tier", "stated_cost_usd", "tariff");

  /** The row for a {@code model.response}. */
  public static Row of(Entry response) {
    Json data = response.data();
    Usage usage = Usage.from(data.get("usage"));
    String model = ModelResponse.modelOf(data);
    Money cost = Money.orZero(data.get("cost_usd"));
    JsonObject json =
        usage
            .toJson()
            .put("cost_usd", cost.spelled())
            .put("event_hash", response.hash())
            .put("model", model)
            .put("provider", data.get("provider").textOr("unknown"))
            .put("seq", response.seq())
            .put("usage_source", data.get("usage_source").textOr("reported"));
    for (String name : COPIED) {
      if (!data.get(name).isNothing()) {
        json.put(name, data.get(name));
      }
    }
    if (Asserted.marks(data)) {
      json.put("asserted_by", "agent");
    }
    if (data.get("cache").get("stored").isTrue()) {
      json.put("cache_key", data.get("cache").get("key"));
    }
    return new Row(response.seq(), model, Bill.from(usage, data), cost, json);
  }
}
