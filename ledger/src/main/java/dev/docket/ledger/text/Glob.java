package dev.docket.ledger.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A case-blind pattern for a whole name: {@code *} is any run of characters, {@code ?} is one, and
 * {@code [a-c]} and {@code [!a-c]} are classes. There is no escape character.
 */
public record Glob(String pattern) {
  public Glob {
    pattern = pattern.toLowerCase(Locale.ROOT);
  }

  /** The globs of a price family's pattern, which separates them by slashes. */
  public static List<Glob> split(String patterns) {
    List<Glob> globs = new ArrayList<>();
    for (String part : patterns.split("/", -1)) {
      if (!part.isBlank()) {
        globs.add(new Glob(part.strip()));
      }
    }
    return globs;
  }

  /** The narrowest price pattern that fits a name. A slash can only be written as any character. */
  public static String quote(String name) {
    StringBuilder quoted = new StringBuilder();
    name.toLowerCase(Locale.ROOT)
        .codePoints()
        .forEach(
            c -> {
              if (c == '*'
                  || c == '?'
                  || c == '['
                  || Character.isWhitespace(c)
                  || Character.isSpaceChar(c)) {
                quoted.append('[').appendCodePoint(c).append(']');
              } else {
                quoted.appendCodePoint(c == '/' ? '?' : c);
              }
            });
    return quoted.toString();
  }

  public static boolean anyMatches(List<Glob> globs, String name) {
    for (Glob glob : globs) {
      if (glob.matches(name)) {
        return true;
      }
    }
    return false;
  }

  public boolean matchesEverything() {
    return pattern.equals("*");
  }

  /** Only the latest star is ever widened, so no pattern takes more than quadratic time. */
  public boolean matches(String anyCase) {
    String name = anyCase.toLowerCase(Locale.ROOT);
    int p = 0;
    int n = 0;
    int afterStar = -1;
    int starEnd = 0;
    while (n < name.length()) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        afterStar = ++p;
        starEnd = n;
        continue;
      }
      int c = name.codePointAt(n);
      int next = p < pattern.length() ? step(p, c) : -1;
      if (next >= 0) {
        p = next;
        n += Character.charCount(c);
      } else if (afterStar >= 0) {
        p = afterStar;
        starEnd = name.offsetByCodePoints(starEnd, 1);
        n = starEnd;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }

  /** Where the pattern goes on if its element at {@code p} takes the character, or else -1. */
  private int step(int p, int c) {
    int element = pattern.codePointAt(p);
    if (element == '[') {
      boolean negated = pattern.startsWith("!", p + 1);
      int first = p + (negated ? 2 : 1);
      int close = pattern.indexOf(']', first + 1);
      if (close >= 0) {
        return inClass(pattern.substring(first, close).codePoints().toArray(), c) == negated
            ? -1
            : close + 1;
      }
    }
    return element == '?' || element == c ? p + Character.charCount(element) : -1;
  }

  private static boolean inClass(int[] members, int c) {
    int i = 0;
    while (i < members.length) {
      boolean range = i + 2 < members.length && members[i + 1] == '-';
      if (c >= members[i] && c <= members[range ? i + 2 : i]) {
        return true;
      }
      i += range ? 3 : 1;
    }
    return false;
  }
}
