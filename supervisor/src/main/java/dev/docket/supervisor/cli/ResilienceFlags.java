package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Key;
import dev.docket.supervisor.policy.Keys;
import picocli.CommandLine.Option;

/**
 * The flags for the cache, the limits and injected faults. Like all policy flags, they set keys.
 */
final class ResilienceFlags extends KeySetter {
  @Option(
      names = "--max-calls-per-minute",
      paramLabel = "N",
      order = 20,
      description = "Refuse further calls in any minute with 429.")
  void perMinute(String value) {
    set("--max-calls-per-minute", Keys.CALLS_PER_MINUTE, Json.of(value));
  }

  @Option(
      names = "--max-events",
      paramLabel = "N",
      order = 21,
      description = "Stop the run before its ledger has more events than this.")
  void maxEvents(String value) {
    set("--max-events", Keys.MAX_EVENTS, Json.of(value));
  }

  @Option(
      names = "--rotate",
      paramLabel = "DURATION",
      order = 21,
      description =
          "Begin a new ledger and receipt this often, such as 12h, and at the ledger's ceiling; or"
              + " off.")
  void rotate(String value) {
    set("--rotate", Keys.ROTATE, Json.of(value));
  }

  @Option(
      names = "--fail-fast-evidence",
      order = 22,
      description = "Stop the run if its ledger cannot be written, instead of waiting.")
  void failFast(boolean on) {
    set("--fail-fast-evidence", Keys.FAIL_FAST_EVIDENCE, Json.of(on));
  }

  @Option(names = "--cache", order = 23, description = "Answer a repeated request from memory.")
  void cache(boolean on) {
    set("--cache", Keys.CACHE, Json.of(on));
  }

  @Option(
      names = "--cache-ttl",
      paramLabel = "SECONDS",
      order = 24,
      description = "How long an answer is kept; 0 for no limit. Default: 300")
  void cacheTtl(String value) {
    tune("--cache-ttl", Keys.CACHE_TTL, value);
  }

  @Option(
      names = "--cache-max-entries",
      paramLabel = "N",
      order = 25,
      description = "How many answers are kept. Default: 256")
  void cacheEntries(String value) {
    tune("--cache-max-entries", Keys.CACHE_MAX_ENTRIES, value);
  }

  @Option(
      names = "--cache-max-hits",
      paramLabel = "N",
      order = 26,
      description = "How many calls the cache may answer; 0 for any. Default: 1000")
  void cacheHits(String value) {
    tune("--cache-max-hits", Keys.CACHE_MAX_HITS, value);
  }

  @Option(
      names = {"--fault-inject", "--faults"},
      paramLabel = "SPEC",
      order = 50,
      description = "Misbehave on purpose, as in delay=250ms:0.5,status=503:0.1,drop:0.1")
  void faults(String value) {
    set("--fault-inject", Keys.FAULTS, Json.of(value));
  }

  @Option(
      names = {"--fault-seed", "--seed"},
      paramLabel = "N",
      order = 51,
      description = "The same seed gives the same faults.")
  void seed(String value) {
    set("--fault-seed", Keys.FAULT_SEED, Json.of(value));
  }

  @Option(
      names = "--http-proxy",
      order = 27,
      description = "Set HTTP_PROXY too, so that other traffic is recorded and held to [egress].")
  void httpProxy(boolean on) {
    set("--http-proxy", Keys.HTTP_PROXY, Json.of(on));
  }

  private void tune(String flag, Key<?> key, String value) {
    set(flag, key, Json.of(value));
    cache(true);
  }
}
