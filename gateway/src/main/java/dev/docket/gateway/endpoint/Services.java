package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.call.Calls;
import dev.docket.gateway.fault.FaultPlan;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.upstream.Upstreams;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.text.Secrets;
import org.jspecify.annotations.Nullable;

/** The parts of a running gateway that its endpoints work with. */
public record Services(
    Calls calls,
    Upstreams upstreams,
    Commits commits,
    Journal journal,
    Secrets secrets,
    LedgerGuard guard,
    Custody custody,
    @Nullable ResponseCache cache,
    @Nullable FaultPlan faults) {}
