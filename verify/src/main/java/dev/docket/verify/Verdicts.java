package dev.docket.verify;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.Printable;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects verdicts in order, one for each name. A failure replaces a verdict that was not one. */
final class Verdicts {
  private static final int LONGEST_DETAIL = 400;

  private final Map<String, Verdict> byName = new LinkedHashMap<>();

  @FormatMethod
  void pass(String name, @FormatString String detail, Object... values) {
    add(name, Verdict.Status.PASS, String.format(Locale.ROOT, detail, values));
  }

  @FormatMethod
  void skip(String name, @FormatString String detail, Object... values) {
    add(name, Verdict.Status.SKIP, String.format(Locale.ROOT, detail, values));
  }

  @FormatMethod
  void fail(String name, @FormatString String detail, Object... values) {
    add(name, Verdict.Status.FAIL, String.format(Locale.ROOT, detail, values));
  }

  /** Fails with the problem if there is one, and otherwise passes. */
  @FormatMethod
  void judge(String name, @Nullable String problem, @FormatString String detail, Object... values) {
    if (problem == null) {
      pass(name, detail, values);
    } else {
      add(name, Verdict.Status.FAIL, problem);
    }
  }

  /**
   * Compares a stated integer with the true one. One that is no integer fails the receipt's shape.
   */
  @Nullable String compareCount(String member, Json stated, Json actual) {
    if (stated.exists() && Integers.looseOfAnySize(stated) == null) {
      fail(Shape.NAME, "%s is %s, not an integer", member, show(stated));
    }
    return sameCount(stated, actual)
        ? null
        : member + " is " + show(stated) + ", but should be " + show(actual);
  }

  static boolean sameCount(Json stated, Json actual) {
    BigInteger value = Integers.looseOfAnySize(stated);
    return value != null && value.equals(Integers.looseOfAnySize(actual));
  }

  /** A value from a file, short enough for a message. */
  static String show(Json value) {
    return value.exists() ? Printable.shorten(JsonText.compact(value), 80) : "absent";
  }

  List<Verdict> list() {
    return List.copyOf(byName.values());
  }

  private void add(String name, Verdict.Status status, String detail) {
    Verdict earlier = byName.get(name);
    if (earlier != null
        && (earlier.status() == Verdict.Status.FAIL || status != Verdict.Status.FAIL)) {
      return;
    }
    // Moved to the end, so that failures are listed in the order in which they were found.
    byName.remove(name);
    byName.put(name, new Verdict(name, status, Printable.shorten(detail, LONGEST_DETAIL)));
  }
}
