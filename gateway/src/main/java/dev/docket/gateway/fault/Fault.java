package dev.docket.gateway.fault;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One way to misbehave.
 *
 * @param size milliseconds, a status, or a share of the answer, by its kind
 */
public record Fault(Kind kind, double size, double probability) {
  private static final Pattern PART = Pattern.compile("([a-z]+)(?:=([^:]*))?(?::(.*))?");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?)(ms|s)");

  /** The kinds, each with the size that it has if none is given. */
  public enum Kind {
    /** Waits before sending the request. */
    DELAY("250ms"),
    /** Answers with an error, and sends nothing. */
    STATUS("503"),
    /** Closes the connection, and sends nothing. */
    DROP(""),
    /** Resets the connection, and sends nothing. */
    RESET(""),
    /** Cuts the answer after this share of it. */
    TRUNCATE("0.5"),
    /** Garbles this share of the answer's bytes. */
    CORRUPT("0.2"),
    /** Holds the answer back. */
    SLOW("3s");

    private final String usualSize;

    Kind(String usualSize) {
      this.usualSize = usualSize;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Parses a list such as {@code delay=250ms:0.5,drop:0.1}.
   *
   * @throws BadInputException naming the part that is malformed
   */
  public static List<Fault> parse(String specification) {
    return Stream.of(specification.split(",", -1))
        .map(String::strip)
        .map(Fault::parsePart)
        .toList();
  }

  private static Fault parsePart(String text) {
    Matcher part = PART.matcher(text);
    Kind kind =
        part.matches()
            ? Stream.of(Kind.values())
                .filter(each -> each.toString().equals(part.group(1)))
                .findFirst()
                .orElse(null)
            : null;
    if (kind == null) {
      throw bad(
          text,
          "the faults are "
              + Arrays.toString(Kind.values())
              + ", each as NAME[=SIZE][:PROBABILITY]");
    }
    String size = requireNonNullElse(part.group(2), kind.usualSize);
    double parsed =
        switch (kind) {
          case DELAY, SLOW -> millis(text, size);
          case TRUNCATE, CORRUPT -> share(text, size);
          case STATUS -> status(text, size);
          case DROP, RESET -> {
            if (part.group(2) != null) {
              throw bad(text, kind + " has no size; a probability follows a colon");
            }
            yield 0;
          }
        };
    return new Fault(kind, parsed, share(text, requireNonNullElse(part.group(3), "1")));
  }

  private static double millis(String text, String size) {
    Matcher duration = DURATION.matcher(size);
    if (!duration.matches()) {
      throw bad(text, "a duration is written like 250ms or 3s");
    }
    return Double.parseDouble(duration.group(1)) * (duration.group(2).equals("s") ? 1000 : 1);
  }

  private static double status(String text, String size) {
    if (!size.matches("[45]\\d\\d")) {
      throw bad(text, "a status is from 400 to 599");
    }
    return Integer.parseInt(size);
  }

  private static double share(String text, String size) {
    if (!size.matches("0?\\.\\d{1,9}|0|1(\\.0+)?")) {
      throw bad(text, "a probability or a share is from 0 to 1");
    }
    return Double.parseDouble(size);
  }

  private static BadInputException bad(String part, String rule) {
    return new BadInputException(
        "has the malformed part \"" + Printable.shorten(part, 60) + "\": " + rule);
  }

  public Duration duration() {
    return Duration.ofMillis((long) size);
  }
}
