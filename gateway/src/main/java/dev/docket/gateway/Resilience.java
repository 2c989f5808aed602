package dev.docket.gateway;

import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.fault.FaultPlan;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway protects its upstreams, its ledger and its budget beyond the caps.
 *
 * @param cache null for none
 * @param faults null for none
 */
public record Resilience(
    @Nullable Long callsPerMinute,
    @Nullable BigDecimal callsPerSecond,
    Breaker.Settings breaker,
    LedgerGuard.Settings ledger,
    long minFreeBytes,
    ResponseCache.@Nullable Settings cache,
    FaultPlan.@Nullable Settings faults) {}
