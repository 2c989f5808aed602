package dev.docket.supervisor.policy;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Caps;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a run. Immutable; whatever is not set has its key's fallback. */
public final class Policy {
  public static final Policy DEFAULT = new Policy(Map.of());

  private final Map<String, Object> values;

  private Policy(Map<String, Object> values) {
    this.values = values;
  }

  /**
   * This policy with a key set.
   *
   * @throws BadInputException saying what the value must be
   */
  public Policy with(Key<?> key, Json value) {
    Map<String, Object> changed = new HashMap<>(values);
    changed.put(key.toString(), key.kind().parse(value));
    return new Policy(changed);
  }

  /** This policy, with whatever the other sets in its place. */
  public Policy overriddenBy(Policy other) {
    Map<String, Object> merged = new HashMap<>(values);
    merged.putAll(other.values);
    return new Policy(merged);
  }

  public boolean isSet(Key<?> key) {
    return values.containsKey(key.toString());
  }

  /** Whether any key of a section is set. */
  public boolean has(String section) {
    return values.keySet().stream().anyMatch(name -> name.startsWith(section + "."));
  }

  /** The value of a key that may have none. */
  @SuppressWarnings("unchecked") // Only with() stores values, each parsed by its key's own kind.
  public <T> @Nullable T find(Key<T> key) {
    return isSet(key) ? (T) values.get(key.toString()) : key.fallback();
  }

  /** The value of a key that has a fallback. */
  public <T> T get(Key<T> key) {
    return requireNonNull(find(key), key.toString());
  }

  public Duration duration(Key<BigDecimal> seconds) {
    return Duration.ofNanos(get(seconds).scaleByPowerOfTen(9).longValue());
  }

  public List<Glob> globs(Key<List<String>> key) {
    return get(key).stream().map(Glob::new).toList();
  }

  public Caps caps() {
    return new Caps(
        find(Keys.MAX_USD),
        find(Keys.MAX_TOKENS),
        find(Keys.MAX_CALLS),
        get(Keys.WARN_AT),
        get(Keys.ON_BREACH).equals("kill"),
        get(Keys.HARD),
        isSet(Keys.POOL));
  }

  public Boundary boundary() {
    return get(Keys.ISOLATE)
        ? Boundary.ISOLATED
        : get(Keys.HOLD_KEYS) ? Boundary.KEYS_HELD : Boundary.COOPERATIVE;
  }

  /** This policy with what isolation implies: the proxy, and no host that the user did not list. */
  public Policy completed() {
    return get(Keys.ISOLATE)
        ? DEFAULT
            .with(Keys.EGRESS_ALLOW, Json.strings(List.of()))
            .overriddenBy(this)
            .with(Keys.HTTP_PROXY, Json.of(true))
        : this;
  }

  /** Setting any of the cache's keys turns it on, unless it is turned off by name. */
  public boolean cacheIsOn() {
    return isSet(Keys.CACHE) ? get(Keys.CACHE) : has("cache");
  }

  /**
   * Checks the keys against each other.
   *
   * @throws BadInputException if two contradict each other
   */
  public void check() {
    if (has("pool") && !isSet(Keys.POOL)) {
      throw new BadInputException("the pool has no name; give name under [pool], or --pool NAME");
    }
    if (get(Keys.BUDGET_MODE).equals("quota") && isSet(Keys.POOL)) {
      throw new BadInputException(
          "budget.mode is quota, which counts no dollars, so the run cannot draw on a pool");
    }
    if (get(Keys.BUDGET_MODE).equals("quota") && isSet(Keys.MAX_USD)) {
      throw new BadInputException(
          "budget.mode is quota, which counts no dollars, so the cap max_usd could never fire; cap"
              + " tokens or calls instead");
    }
  }

  /** The effective policy, in the shape that receipts embed. */
  public JsonObject document() {
    Map<String, JsonObject> sections = new HashMap<>();
    for (Key<?> key : Keys.all()) {
      if (key.standard() || isSet(key)) {
        sections.computeIfAbsent(key.section(), name -> Json.object()).put(key.name(), write(key));
      }
    }
    JsonObject document = Json.object();
    sections.forEach(document::put);
    return document
        .without("policy")
        .put("name", get(Keys.NAME))
        .put(
            "cache",
            cacheIsOn()
                ? Json.object().putAll(document.get("cache")).put("enabled", true)
                : Json.ABSENT);
  }

  private <T> Json write(Key<T> key) {
    T value = find(key);
    return value == null ? Json.NULL : key.kind().writer().apply(value);
  }
}
