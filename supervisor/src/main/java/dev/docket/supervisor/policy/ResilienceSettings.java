package dev.docket.supervisor.policy;

import dev.docket.gateway.Resilience;
import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.fault.Fault;
import dev.docket.gateway.fault.FaultPlan;
import dev.docket.ledger.json.Json;
import java.util.concurrent.ThreadLocalRandom;

/** Turns a policy's cache, resilience and chaos keys into the gateway's settings. */
public final class ResilienceSettings {
  /** A list of faults, kept as it was written. */
  static final Kind<String> FAULTS =
      new Kind<>(
          "a list of faults, such as \"delay=250ms:0.5,drop:0.1\"",
          value ->
              value instanceof Json.Text text && !Fault.parse(text.value()).isEmpty()
                  ? text.value()
                  : null,
          Json::of);

  private ResilienceSettings() {}

  public static Resilience of(Policy policy) {
    String faults = policy.find(Keys.FAULTS);
    Long seed = policy.find(Keys.FAULT_SEED);
    return new Resilience(
        policy.find(Keys.CALLS_PER_MINUTE),
        policy.find(Keys.CALLS_PER_SECOND),
        new Breaker.Settings(
            policy.get(Keys.BREAKER_THRESHOLD),
            policy.duration(Keys.BREAKER_COOLDOWN),
            policy.duration(Keys.BREAKER_MAX_COOLDOWN)),
        new LedgerGuard.Settings(
            policy.find(Keys.MAX_EVENTS),
            policy.get(Keys.MAX_LEDGER_BYTES),
            policy.get(Keys.FAIL_FAST_EVIDENCE)),
        policy.get(Keys.MIN_FREE_BYTES),
        policy.cacheIsOn()
            ? new ResponseCache.Settings(
                policy.duration(Keys.CACHE_TTL),
                policy.get(Keys.CACHE_MAX_ENTRIES),
                policy.get(Keys.CACHE_MAX_HITS))
            : null,
        faults == null
            ? null
            : new FaultPlan.Settings(
                faults, seed != null ? seed : ThreadLocalRandom.current().nextInt(1_000_000)));
  }
}
