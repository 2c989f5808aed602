package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A price for each kind of usage. This class holds the one cost formula. */
public final class Rates {
  public static final Rates NONE = new Rates(new EnumMap<>(Item.class));

  private static final BigDecimal MOST = BigDecimal.valueOf(1_000_000);

  private final Map<Item, BigDecimal> rates;

  private Rates(Map<Item, BigDecimal> rates) {
    this.rates = rates;
  }

  /**
   * The rates of the given kinds among an object's members.
   *
   * @throws BadInputException if one is not an amount from 0 to 1,000,000
   */
  public static Rates from(Json members, List<Item> kinds) {
    Map<Item, BigDecimal> rates = new EnumMap<>(Item.class);
    for (Item item : kinds) {
      Json stated = members.get(item.rateName());
      if (stated.exists()) {
        BigDecimal rate = stated.decimal();
        if (rate == null || rate.signum() < 0 || rate.compareTo(MOST) > 0) {
          throw new BadInputException(
              item.rateName()
                  + " is "
                  + JsonText.compact(stated)
                  + ", not a price from 0 to 1000000 such as \"1.25\"");
        }
        rates.put(item, rate);
      }
    }
    return new Rates(rates);
  }

  /**
   * These rates, which must price input and output.
   *
   * @throws BadInputException if they do not
   */
  public Rates complete() {
    for (Item item : List.of(Item.INPUT, Item.OUTPUT)) {
      if (!rates.containsKey(item)) {
        throw new BadInputException("the " + item.rateName() + " price is missing");
      }
    }
    return this;
  }

  /** The rate of a kind: its own, or else its parent's, or else nothing. */
  public BigDecimal of(Item item) {
    BigDecimal own = rates.get(item);
    Item parent = item.parent();
    return own != null ? own : parent != null ? of(parent) : BigDecimal.ZERO;
  }

  /** The highest rate of a kind and its parts. */
  public BigDecimal dearestWithin(Item whole) {
    return Item.ALL.stream()
        .filter(item -> item.isWithin(whole))
        .map(this::of)
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }

  /** The exact cost of a usage. */
  public Money cost(Usage usage) {
    long[] own = usage.exclusive();
    BigDecimal micros = BigDecimal.ZERO;
    for (Item item : Item.ALL) {
      long count = own[item.slot()];
      if (count > 0) {
        micros =
            micros.add(of(item).multiply(BigDecimal.valueOf(item.isFee() ? count * 1000 : count)));
      }
    }
    return new Money(micros.scaleByPowerOfTen(-6));
  }

  /** These rates, with those that the other names in their place. */
  public Rates overriddenBy(Rates other) {
    Map<Item, BigDecimal> merged = new EnumMap<>(Item.class);
    merged.putAll(rates);
    merged.putAll(other.rates);
    return new Rates(merged);
  }

  /** For each kind, the higher of this rate and the other's. */
  Rates atLeast(Rates other) {
    Rates higher = overriddenBy(other);
    higher.rates.replaceAll((item, rate) -> of(item).max(other.of(item)));
    return higher;
  }

  /** Only the per-use fees. */
  Rates fees() {
    Rates fees = NONE.overriddenBy(this);
    fees.rates.keySet().removeIf(item -> !item.isFee());
    return fees;
  }

  /** These rates with every token price multiplied; fees stay as they are. */
  Rates times(BigDecimal factor) {
    Rates scaled = NONE.overriddenBy(this);
    scaled.rates.replaceAll((item, rate) -> item.isFee() ? rate : rate.multiply(factor));
    return scaled;
  }

  public JsonObject toJson() {
    JsonObject json = Json.object();
    rates.forEach(
        (item, rate) -> json.put(item.rateName(), rate.stripTrailingZeros().toPlainString()));
    return json;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rates that && rates.equals(that.rates);
  }

  @Override
  public int hashCode() {
    return rates.hashCode();
  }
}
