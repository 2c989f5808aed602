package dev.docket.ledger.price;

import dev.docket.ledger.json.JsonObject;

/**
 * The rates that applied to a call, once dates, tiers and regions were settled.
 *
 * @param pattern the exact model name as a price pattern, or {@code *} for an assumed price
 * @param source where the rates came from, and the conditions that chose them
 */
public record Tariff(String pattern, Rates rates, String source) {
  public boolean assumed() {
    return pattern.equals("*");
  }

  /** The price family that a receipt embeds for it. */
  public JsonObject toJson() {
    return rates.toJson().put("pattern", pattern).put("source", source);
  }
}
