package dev.docket.ledger.price;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** An exact amount of US dollars. Amounts are equal by value, whatever their scale. */
public record Money(BigDecimal usd) implements Comparable<Money> {
  public static final Money ZERO = new Money(BigDecimal.ZERO);

  /** The largest amount that the format admits. */
  public static final Money MOST = of("1000000000000");

  public static Money of(String usd) {
    return new Money(new BigDecimal(usd));
  }

  /** The amount that a value spells, or null if it spells none. */
  public static @Nullable Money from(Json value) {
    BigDecimal usd = value.decimal();
    return usd == null ? null : new Money(usd);
  }

  public static Money orZero(Json value) {
    return requireNonNullElse(from(value), ZERO);
  }

  public Money plus(Money other) {
    return new Money(usd.add(other.usd));
  }

  public Money minus(Money other) {
    return new Money(usd.subtract(other.usd));
  }

  public Money times(long factor) {
    return new Money(usd.multiply(BigDecimal.valueOf(factor)));
  }

  /** To six places, half to even, as a row states it. */
  public Money rounded() {
    return new Money(usd.setScale(6, RoundingMode.HALF_EVEN));
  }

  public boolean exceeds(Money other) {
    return compareTo(other) > 0;
  }

  /** The format's spelling: two decimals for whole cents, else six. */
  public String spelled() {
    String six = rounded().usd.toPlainString();
    return six.endsWith("0000") ? six.substring(0, six.length() - 4) : six;
  }

  @Override
  public int compareTo(Money other) {
    return usd.compareTo(other.usd);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Money that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return usd.stripTrailingZeros().hashCode();
  }

  @Override
  public String toString() {
    return "$" + spelled();
  }
}
