package dev.docket.ledger.json;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value. Reading never throws: a step that does not exist gives {@link #ABSENT}, so a path
 * into a document of unknown shape is one expression.
 */
public sealed interface Json
    permits JsonObject, Json.Array, Json.Text, Json.Whole, Json.Numeral, Json.Literal {
  Json NULL = new Literal();
  Json ABSENT = new Literal();
  Json TRUE = new Literal();
  Json FALSE = new Literal();

  /** An array. */
  record Array(List<Json> values) implements Json {}

  /** A string. */
  record Text(String value) implements Json {}

  /** An integer that fits a {@code long}. */
  record Whole(long value) implements Json {}

  /** Any other number, as it was spelled. */
  record Numeral(String spelling) implements Json {
    /** Whether it was written with neither a point nor an exponent. */
    public boolean isInteger() {
      return spelling.chars().noneMatch(c -> c == '.' || c == 'e' || c == 'E');
    }

    /** The integer that the canonical form gives it, or null if it is a fraction. */
    public @Nullable BigInteger whole() {
      if (isInteger()) {
        return new BigInteger(spelling);
      }
      double value = Double.parseDouble(spelling);
      return Double.isFinite(value) && value == Math.rint(value)
          ? new BigDecimal(value).toBigInteger()
          : null;
    }
  }

  /** The values without content, each of which exists once. */
  final class Literal implements Json {
    private Literal() {}

    @Override
    public String toString() {
      return exists() ? JsonText.compact(this) : "absent";
    }
  }

  static JsonObject object() {
    return new JsonObject();
  }

  static Json of(@Nullable String text) {
    return text == null ? NULL : new Text(text);
  }

  static Json of(long number) {
    return new Whole(number);
  }

  static Json of(boolean flag) {
    return flag ? TRUE : FALSE;
  }

  /** A quantity as the format spells it: an integer when whole, else a string. */
  static Json of(@Nullable BigDecimal quantity) {
    if (quantity == null) {
      return NULL;
    }
    BigDecimal shortest = quantity.stripTrailingZeros();
    return shortest.scale() <= 0 ? of(shortest.longValueExact()) : of(shortest.toPlainString());
  }

  static Json ofNullable(@Nullable Long number) {
    return number == null ? NULL : new Whole(number);
  }

  static <T> Json array(Collection<T> items, Function<? super T, ? extends Json> convert) {
    return new Array(items.stream().<Json>map(convert).toList());
  }

  static Json strings(Collection<String> texts) {
    return array(texts, Text::new);
  }

  /** The member of that name, or {@link #ABSENT}. */
  default Json get(String name) {
    return ABSENT;
  }

  /** The elements of an array; none for any other value. */
  default List<Json> items() {
    return this instanceof Array array ? array.values() : List.of();
  }

  default @Nullable String text() {
    return this instanceof Text text ? text.value() : null;
  }

  default String textOr(String fallback) {
    return this instanceof Text text ? text.value() : fallback;
  }

  default long longOr(long fallback) {
    return this instanceof Whole whole ? whole.value() : fallback;
  }

  /** The value of a number, or of a string that spells one, of a size that is safe to work with. */
  default @Nullable BigDecimal decimal() {
    if (this instanceof Whole whole) {
      return BigDecimal.valueOf(whole.value());
    }
    String spelling = this instanceof Numeral numeral ? numeral.spelling() : text();
    if (spelling == null || spelling.length() > 200 || !isAscii(spelling)) {
      return null;
    }
    try {
      BigDecimal value = new BigDecimal(spelling.strip());
      return Math.abs((long) value.scale()) <= 200 ? value : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** {@code BigDecimal} would take the digits of any script. */
  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }

  default boolean is(String text) {
    return text.equals(text());
  }

  default boolean isTrue() {
    return TRUE.equals(this);
  }

  /** Whether it is there at all, if only as null. */
  default boolean exists() {
    return !ABSENT.equals(this);
  }

  /** Whether it is null or absent. */
  default boolean isNothing() {
    return NULL.equals(this) || ABSENT.equals(this);
  }

  /** This value, or the fallback in place of null or absence. */
  default Json or(Json fallback) {
    return isNothing() ? fallback : this;
  }

  /** False for null, absence, false, zero and anything empty. */
  default boolean isTruthy() {
    if (this instanceof JsonObject object) {
      return object.size() > 0;
    } else if (this instanceof Array array) {
      return !array.values().isEmpty();
    } else if (this instanceof Text text) {
      return !text.value().isEmpty();
    } else if (this instanceof Numeral numeral) {
      return Double.parseDouble(numeral.spelling()) != 0;
    }
    return isTrue() || longOr(0) != 0;
  }
}
