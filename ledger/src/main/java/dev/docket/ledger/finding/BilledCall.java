package dev.docket.ledger.finding;

import dev.docket.ledger.price.EmbeddedPrices;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import org.jspecify.annotations.Nullable;

/**
 * A billed call, together with what its request and its tariff said.
 *
 * @param index its place among the run's billed calls
 * @param fingerprint its request's; empty if that is not known
 * @param prices null if they are not known
 */
record BilledCall(
    int index,
    long seq,
    String model,
    Usage usage,
    Money cost,
    boolean estimated,
    String fingerprint,
    EmbeddedPrices.@Nullable Family prices) {}
