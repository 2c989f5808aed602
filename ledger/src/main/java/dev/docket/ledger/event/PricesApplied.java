package dev.docket.ledger.event;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Names the whole price table from which the run's tariffs are taken. */
public record PricesApplied(String origin, @Nullable String asOf, String digest) implements Event {
  public static final String TYPE = "x-docket.prices";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object().put("as_of", asOf).put("digest", digest).put("origin", origin);
  }
}
