package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import org.jspecify.annotations.Nullable;

/**
 * A call that is billed. Each becomes one row of the receipt.
 *
 * @param cumulative the run's spend, this call included
 * @param guess why the usage is an estimate; null if the provider reported it
 * @param extras further members: what was seen of the answer, or what the agent asserted
 */
public record ModelResponse(
    String provider,
    String model,
    Bill bill,
    Money cost,
    Money cumulative,
    @Nullable Guess guess,
    JsonObject extras)
    implements Event {
  public static final String TYPE = "model.response";

  /** The type of the event that stands for a call which the cache answered. */
  public static final String REPLAYED = "model.cache_hit";

  /**
   * Why usage had to be estimated.
   *
   * @param hold the most that the call was expected to cost, if that is known
   */
  public record Guess(String why, @Nullable Money hold) {}

  /** The model that a row, an event or a group names; {@code unknown} if it names none. */
  public static String modelOf(Json members) {
    String model = members.get("model").textOr("");
    return model.isEmpty() ? "unknown" : model;
  }

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    JsonObject data =
        extras
            .without()
            .put("cost_usd", cost.spelled())
            .put("cumulative_cost_usd", cumulative.spelled())
            .put("model", model)
            .put("provider", provider);
    bill.describe(data);
    data.put("usage", bill.usage().toJson())
        .put("usage_source", guess == null ? "reported" : "estimated");
    if (guess != null) {
      data.put("usage_note", guess.why())
          .putIfPresent("hold_usd", guess.hold() == null ? null : guess.hold().spelled());
    }
    return data;
  }
}
