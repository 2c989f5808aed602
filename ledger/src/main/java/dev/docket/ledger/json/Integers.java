package dev.docket.ledger.json;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of an integer that the format tolerates. */
public final class Integers {
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,1000}");

  private Integers() {}

  /** An integer, a whole-valued float or a string of digits, of any size; else null. */
  public static @Nullable BigInteger looseOfAnySize(Json value) {
    if (value instanceof Json.Whole whole) {
      return BigInteger.valueOf(whole.value());
    } else if (value instanceof Json.Numeral numeral) {
      return numeral.whole();
    }
    return value instanceof Json.Text text && DIGITS.matcher(text.value()).matches()
        ? new BigInteger(text.value())
        : null;
  }

  /** The same, if it fits a {@code long}. */
  public static @Nullable Long loose(Json value) {
    if (value instanceof Json.Whole whole) {
      return whole.value();
    }
    BigInteger any = looseOfAnySize(value);
    return any != null && any.bitLength() < Long.SIZE ? any.longValue() : null;
  }
}
