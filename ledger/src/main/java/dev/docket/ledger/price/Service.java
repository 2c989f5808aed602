package dev.docket.ledger.price;

import org.jspecify.annotations.Nullable;

/**
 * How a provider served a call, as far as that changes the price.
 *
 * @param tier such as {@code flex}, {@code priority} or {@code fast}; null for the standard one
 * @param region where it was pinned to, if anywhere
 */
public record Service(@Nullable String tier, @Nullable String region) {
  public static final Service STANDARD = new Service(null, null);
}
