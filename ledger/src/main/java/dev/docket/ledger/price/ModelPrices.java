package dev.docket.ledger.price;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Glob;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What one model costs under one table: it picks the tariff for a call, and bounds a call's cost.
 */
public final class ModelPrices {
  /** Limits taken for a model whose own are not listed; no listed model's are higher. */
  private static final long UNKNOWN_CONTEXT = 2_000_000;

  private static final long UNKNOWN_OUTPUT = 384_000;

  /** Tiers that never cost more than the standard one. */
  private static final Set<String> DISCOUNTED =
      Set.of("flex", "batch", "offpeak", "provisioned_throughput", "reserved");

  /** The most by which a listed tier is dearer than the standard one. */
  private static final BigDecimal DEAREST_TIER = new BigDecimal("2.5");

  private final String pattern;
  private final PriceFamily family;
  private final Rates base;
  private final @Nullable ModelPrices assumed;
  private final Map<Long, Tariff> tariffs = new ConcurrentHashMap<>();
  private final NavigableMap<Long, Rates> ceilings = new TreeMap<>();

  /**
   * Prices a model by a family.
   *
   * @param assumed what stands in for fees and tiers that the family lacks, if anything does
   */
  ModelPrices(String pattern, PriceFamily family, @Nullable ModelPrices assumed) {
    this.pattern = pattern;
    this.family = family;
    this.assumed = assumed;
    this.base = assumed == null ? family.rates() : assumed.base.fees().overriddenBy(family.rates());
    ceilings.put(0L, ceiling(0));
    family
        .variants()
        .forEach(variant -> ceilings.computeIfAbsent(variant.above() + 1, this::ceiling));
  }

  public PriceFamily family() {
    return family;
  }

  /** The same prices for another name of the same model. */
  public ModelPrices alsoFor(String model) {
    return isAssumed() ? this : new ModelPrices(Glob.quote(model), family, assumed);
  }

  /** Whether one model name is the other with a date, a version or a stage after it. */
  public static boolean isRelease(String release, String model) {
    return PriceFamily.stems(release).contains(model);
  }

  public boolean isAssumed() {
    return pattern.equals("*");
  }

  public long contextWindow() {
    return PriceFamily.count(family.json(), "context_window", UNKNOWN_CONTEXT);
  }

  public long maxOutput() {
    return PriceFamily.count(
        family.json(), "max_output", Math.min(contextWindow(), UNKNOWN_OUTPUT));
  }

  /**
   * The tariff for a call. A tier that a provider's family has no price for is priced as assumed.
   */
  public Tariff tariff(Instant at, Service service, long input) {
    if (assumed != null && lacksTier(service.tier())) {
      Tariff guess = assumed.tariff(at, Service.STANDARD, input);
      Rates dearer =
          tariff(at, new Service(null, service.region()), input).rates().times(DEAREST_TIER);
      return new Tariff(
          guess.pattern(),
          guess.rates().atLeast(dearer),
          "assumed: the tier is not in the price table");
    }
    LocalDateTime utc = LocalDateTime.ofEpochSecond(at.getEpochSecond(), 0, ZoneOffset.UTC);
    List<Variant> variants = family.variants();
    long holding = 0;
    for (int i = 0; i < variants.size(); i++) {
      holding |= variants.get(i).holds(utc, service, input) ? 1L << i : 0;
    }
    return tariffs.computeIfAbsent(holding, this::compose);
  }

  /**
   * Rates that no call with this much input can exceed, whatever its tier, time or kind of token.
   */
  public Rates ceilingFor(long input) {
    return requireNonNull(ceilings.floorEntry(input)).getValue();
  }

  /** Whether a call that asks for this tier can be priced without assuming. */
  public boolean knowsTier(@Nullable String asked) {
    return asked == null
        || asked.startsWith("standard")
        || asked.equals("auto")
        || asked.equals("default")
        || !lacksTier(asked);
  }

  /**
   * Whether the family has rates for a tier. One that names no provider is the user's, and has all.
   */
  public boolean pricesTier(@Nullable String tier) {
    return tier == null
        || !family.json().get("provider").exists()
        || family.variants().stream().anyMatch(variant -> tier.equals(variant.tier()));
  }

  private boolean lacksTier(@Nullable String tier) {
    return !pricesTier(tier) && !DISCOUNTED.contains(tier);
  }

  private Tariff compose(long holding) {
    Rates rates = base;
    Set<String> source =
        new LinkedHashSet<>(List.of(family.json().get("source").textOr("price table")));
    for (int i = 0; i < family.variants().size(); i++) {
      if ((holding >> i & 1) == 1) {
        rates = family.variants().get(i).applyTo(rates);
        source.addAll(family.variants().get(i).conditions());
      }
    }
    return new Tariff(pattern, rates, String.join(", ", source));
  }

  /** The dearest stated rates, times the dearest factor for a tier and the dearest for the rest. */
  private Rates ceiling(long input) {
    List<Variant> possible =
        family.variants().stream().filter(variant -> input > variant.above()).toList();
    Map<String, BigDecimal> factors = new HashMap<>();
    for (Variant variant : possible) {
      if (variant.times() != null) {
        factors.merge(
            variant.tier() != null ? "tier" : variant.toString(),
            variant.times().max(BigDecimal.ONE),
            BigDecimal::max);
      }
    }
    JsonObject dearest = base.fees().toJson();
    for (Item whole : List.of(Item.INPUT, Item.OUTPUT)) {
      BigDecimal rate =
          possible.stream()
              .map(variant -> variant.rates().dearestWithin(whole))
              .reduce(base.dearestWithin(whole), BigDecimal::max);
      dearest.put(whole.rateName(), rate.toPlainString());
    }
    return Rates.from(dearest, Item.ALL)
        .times(factors.values().stream().reduce(BigDecimal.ONE, BigDecimal::multiply));
  }
}
