package dev.docket.ledger.event;

import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Tariff;

/** Gives a tariff its id, before the first event that refers to it. */
public record TariffUsed(long id, Tariff tariff) implements Event {
  public static final String TYPE = "x-docket.tariff";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return tariff.toJson().put("id", id);
  }
}
