package dev.docket.supervisor.policy;

import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.mcp.rule.ArgumentRule;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.supervisor.pool.PoolPeriod;
import dev.docket.supervisor.pool.StoreAddress;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Every key that a policy can set. */
public final class Keys {
  private static final List<Key<?>> ALL = new ArrayList<>();

  private static final List<String> PROVIDER_HOSTS =
      List.of(
          "api.anthropic.com",
          "api.openai.com",
          "generativelanguage.googleapis.com",
          "api.deepseek.com",
          "api.mistral.ai",
          "openrouter.ai",
          "api.groq.com",
          "localhost",
          "127.0.0.1");

  public static final Key<String> NAME = add(Key.of("policy", "name", Kind.TEXT, "default"));
  public static final Key<String> BUDGET_MODE =
      add(Key.of("budget", "mode", Kind.oneOf("usd", "quota"), "usd"));

  public static final Key<Money> MAX_USD = add(Key.of("caps", Caps.USD, Kind.MONEY, null));
  public static final Key<Long> MAX_TOKENS = add(Key.of("caps", Caps.TOKENS, Kind.count(0), null));
  public static final Key<Long> MAX_CALLS = add(Key.of("caps", Caps.CALLS, Kind.count(0), null));
  public static final Key<BigDecimal> MAX_WALL_SECONDS =
      add(Key.of("caps", Caps.WALL, Kind.POSITIVE, null));
  public static final Key<BigDecimal> WARN_AT =
      add(Key.of("caps", "warn_at", Kind.SHARE, new BigDecimal("0.8")));
  public static final Key<String> ON_BREACH =
      add(Key.of("caps", "on_breach", Kind.oneOf("kill", "deny"), "kill"));
  public static final Key<BigDecimal> GRACE_SECONDS =
      add(Key.of("caps", "grace_seconds", Kind.SECONDS, BigDecimal.valueOf(5)));
  public static final Key<Boolean> HARD = add(Key.extra("caps", "hard", Kind.FLAG, false));

  public static final Key<String> POOL = add(Key.extra("pool", "name", PoolSettings.NAME, null));
  public static final Key<Money> POOL_MAX_USD = add(Key.extra("pool", Caps.USD, Kind.MONEY, null));
  public static final Key<PoolPeriod> POOL_PERIOD =
      add(Key.extra("pool", "period", PoolSettings.PERIOD, null));
  public static final Key<StoreAddress> POOL_STORE =
      add(Key.extra("pool", "store", PoolSettings.STORE, null));

  public static final Key<List<String>> MODELS_ALLOW =
      add(Key.of("models", "allow", Kind.LIST, List.of()));
  public static final Key<List<String>> MODELS_DENY =
      add(Key.of("models", "deny", Kind.LIST, List.of()));
  public static final Key<List<String>> MODELS_FREE =
      add(Key.extra("models", "free", Kind.LIST, List.of()));

  public static final Key<Long> MAX_TOOL_CALLS =
      add(Key.extra("caps", ToolRules.CAP, Kind.count(0), null));
  public static final Key<List<String>> TOOLS_ALLOW =
      add(Key.extra("tools", "allow", Kind.LIST, List.of()));
  public static final Key<List<String>> TOOLS_DENY =
      add(Key.extra("tools", "deny", Kind.LIST, List.of()));
  public static final Key<List<ArgumentRule>> TOOLS_DENY_ARGUMENTS =
      add(Key.extra("tools", "deny_arguments", McpKinds.ARGUMENT_RULES, List.of()));
  public static final Key<Boolean> TOOLS_PIN = add(Key.extra("tools", "pin", Kind.FLAG, false));
  public static final Key<JsonObject> MCP_SERVERS =
      add(Key.extra("mcp", "servers", McpKinds.SERVERS, null));

  public static final Key<List<String>> FILES_WATCH =
      add(Key.of("files", "watch", Kind.LIST, List.of(".")));
  public static final Key<List<String>> FILES_IGNORE =
      add(Key.of("files", "ignore", Kind.LIST, List.of()));
  public static final Key<List<String>> FILES_DENY_WRITE =
      add(Key.of("files", "deny_write", Kind.LIST, List.of()));
  public static final Key<Long> FILES_MAX_PATHS =
      add(Key.extra("files", "max_paths", Kind.count(1), 200_000L));
  public static final Key<Long> FILES_MAX_BYTES =
      add(Key.extra("files", "max_bytes", Kind.count(1), 4L << 30));
  public static final Key<Boolean> SNAPSHOT = add(Key.extra("files", "snapshot", Kind.FLAG, false));
  public static final Key<Long> SNAPSHOT_MAX_BYTES =
      add(Key.extra("files", "snapshot_max_bytes", Kind.count(0), 64L << 20));
  public static final Key<Boolean> ROLLBACK_ON_BREACH =
      add(Key.extra("files", "rollback_on_breach", Kind.FLAG, false));

  public static final Key<String> EGRESS_MODE =
      add(Key.of("egress", "mode", Kind.oneOf("deny", "tunnel"), "deny"));
  public static final Key<List<String>> EGRESS_ALLOW =
      add(Key.of("egress", "allow", Kind.LIST, PROVIDER_HOSTS));

  public static final Key<Boolean> HTTP_PROXY = add(Key.extra("egress", "proxy", Kind.FLAG, false));

  public static final Key<Boolean> HOLD_KEYS =
      add(Key.extra("boundary", "hold_keys", Kind.FLAG, false));
  public static final Key<Boolean> ISOLATE =
      add(Key.extra("boundary", "isolate", Kind.FLAG, false));
  public static final Key<List<String>> TLS_CA = add(Key.extra("tls", "ca", Kind.LIST, List.of()));
  public static final Key<List<String>> TLS_KEY =
      add(Key.extra("tls", "key", Kind.LIST, List.of()));
  public static final Key<Boolean> JAVA_AGENT =
      add(Key.extra("java_agent", "attach", Kind.FLAG, true));

  public static final Key<Boolean> CACHE = add(Key.of("cache", "enabled", Kind.FLAG, false));
  public static final Key<BigDecimal> CACHE_TTL =
      add(Key.of("cache", "ttl_seconds", Kind.SECONDS, BigDecimal.valueOf(300)));
  public static final Key<Long> CACHE_MAX_ENTRIES =
      add(Key.of("cache", "max_entries", Kind.count(1), 256L));
  public static final Key<Long> CACHE_MAX_HITS =
      add(Key.of("cache", "max_hits", Kind.count(0), 1000L));

  public static final Key<Long> BREAKER_THRESHOLD =
      add(Key.of("resilience", "breaker_threshold", Kind.count(0), 5L));
  public static final Key<BigDecimal> BREAKER_COOLDOWN =
      add(Key.of("resilience", "breaker_cooldown_seconds", Kind.SECONDS, BigDecimal.valueOf(30)));
  public static final Key<BigDecimal> BREAKER_MAX_COOLDOWN =
      add(
          Key.of(
              "resilience", "breaker_max_cooldown_seconds", Kind.SECONDS, BigDecimal.valueOf(300)));
  public static final Key<Long> CALLS_PER_MINUTE =
      add(Key.of("resilience", "max_calls_per_minute", Kind.count(1), null));
  public static final Key<BigDecimal> CALLS_PER_SECOND =
      add(Key.of("resilience", "max_calls_per_second", Kind.POSITIVE, null));
  public static final Key<Long> MAX_EVENTS =
      add(Key.of("resilience", "max_events", Kind.count(0), null));
  public static final Key<Long> MAX_LEDGER_BYTES =
      add(Key.of("resilience", "max_ledger_bytes", Kind.count(0), 256L << 20));
  public static final Key<String> ROTATE =
      add(Key.extra("resilience", "rotate", Interval.KIND, "off"));
  public static final Key<Boolean> FAIL_FAST_EVIDENCE =
      add(Key.of("resilience", "fail_fast_evidence", Kind.FLAG, false));
  public static final Key<Long> MIN_FREE_BYTES =
      add(Key.of("resilience", "min_free_bytes", Kind.count(0), 16L << 20));
  public static final Key<BigDecimal> UPSTREAM_TIMEOUT =
      add(
          Key.extra(
              "resilience", "upstream_timeout_seconds", Kind.POSITIVE, BigDecimal.valueOf(1800)));

  public static final Key<String> FAULTS =
      add(Key.extra("chaos", "faults", ResilienceSettings.FAULTS, null));
  public static final Key<Long> FAULT_SEED = add(Key.extra("chaos", "seed", Kind.count(0), null));

  private Keys() {}

  private static <T> Key<T> add(Key<T> key) {
    ALL.add(key);
    return key;
  }

  public static List<Key<?>> all() {
    return Collections.unmodifiableList(ALL);
  }
}
