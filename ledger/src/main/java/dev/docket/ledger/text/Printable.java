package dev.docket.ledger.text;

import java.util.Locale;

/** Makes foreign text safe to print: it cannot move the cursor, start a line or reorder one. */
public final class Printable {
  private Printable() {}

  public static String of(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    safe.append(String.format("\\u%04x", c));
                default -> safe.appendCodePoint(c);
              }
            });
    return safe.toString();
  }

  /** The text cut to a number of characters, with an ellipsis if any were dropped. */
  public static String shorten(String text, int limit) {
    return text.length() <= limit || text.codePointCount(0, text.length()) <= limit
        ? text
        : text.substring(0, text.offsetByCodePoints(0, limit - 3)) + "...";
  }

  /** A count with its noun, such as {@code 1 call} or {@code 1,200 calls}. */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
