package dev.docket.supervisor.policy;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type of value that a key can have.
 *
 * @param expected what a valid value is, to finish the sentence "it must be ..."
 * @param parser gives null for an invalid value, or throws {@link BadInputException} to say more
 * @param writer gives the value as the policy document holds it, without any secret
 */
public record Kind<T>(
    String expected, Function<Json, @Nullable T> parser, Function<T, Json> writer) {
  private static final BigDecimal LONGEST_SECONDS = BigDecimal.valueOf(1_000_000_000);

  public static final Kind<String> TEXT = new Kind<>("a string", Json::text, Json::of);

  public static final Kind<Boolean> FLAG =
      new Kind<>(
          "true or false",
          value -> value.isTrue() ? Boolean.TRUE : value.equals(Json.FALSE) ? Boolean.FALSE : null,
          Json::of);

  /** Caps finer than the format's six places keep their digits. */
  public static final Kind<Money> MONEY =
      new Kind<>(
          "an amount of dollars from 0 to 1e12, such as 5 or 0.25",
          value -> {
            BigDecimal usd = within(value, BigDecimal.ZERO, Money.MOST.usd());
            return usd == null ? null : new Money(usd);
          },
          usd -> Json.of(usd.rounded().equals(usd) ? usd.spelled() : usd.usd().toPlainString()));

  public static final Kind<BigDecimal> SECONDS =
      quantity("a number of seconds, not negative", BigDecimal.ZERO);
  public static final Kind<BigDecimal> NOT_NEGATIVE =
      quantity("a number, not negative", BigDecimal.ZERO);
  public static final Kind<BigDecimal> POSITIVE =
      quantity("a number above zero", new BigDecimal("1e-9"));

  /** A fraction, or a percentage if it is above one. */
  public static final Kind<BigDecimal> SHARE =
      new Kind<>(
          "a fraction such as 0.8, or a percentage up to 100",
          value -> {
            BigDecimal share = within(value, BigDecimal.ZERO, BigDecimal.valueOf(100));
            return share != null && share.compareTo(BigDecimal.ONE) > 0
                ? share.scaleByPowerOfTen(-2)
                : share;
          },
          Json::of);

  /** A list of strings; a lone string is a list of one. */
  public static final Kind<List<String>> LIST =
      new Kind<>(
          "a list of strings, such as [\"a*\", \"b\"]",
          value -> {
            List<Json> items = value instanceof Json.Array ? value.items() : List.of(value);
            return items.stream().anyMatch(item -> item.textOr("").isBlank())
                ? null
                : items.stream().map(item -> item.textOr("").strip()).toList();
          },
          Json::strings);

  public static Kind<Long> count(long least) {
    return new Kind<>(
        "a whole number, at least " + least,
        value -> {
          BigDecimal count = within(value, BigDecimal.valueOf(least), BigDecimal.valueOf(1L << 53));
          return count == null || count.stripTrailingZeros().scale() > 0 ? null : count.longValue();
        },
        Json::of);
  }

  public static Kind<String> oneOf(String... words) {
    return new Kind<>(
        String.join(" or ", words),
        value ->
            Stream.of(words)
                .filter(value.textOr("").strip()::equalsIgnoreCase)
                .findFirst()
                .orElse(null),
        Json::of);
  }

  private static Kind<BigDecimal> quantity(String expected, BigDecimal least) {
    return new Kind<>(expected, value -> within(value, least, LONGEST_SECONDS), Json::of);
  }

  private static @Nullable BigDecimal within(Json value, BigDecimal least, BigDecimal most) {
    BigDecimal number = value.decimal();
    return number == null || number.compareTo(least) < 0 || number.compareTo(most) > 0
        ? null
        : number;
  }

  /**
   * The value.
   *
   * @throws BadInputException saying what it must be, to follow the name of the key or flag
   */
  public T parse(Json value) {
    T parsed = parser.apply(value);
    if (parsed == null) {
      throw new BadInputException(
          "must be " + expected + ", not " + Printable.shorten(JsonText.compact(value), 60));
    }
    return parsed;
  }
}
