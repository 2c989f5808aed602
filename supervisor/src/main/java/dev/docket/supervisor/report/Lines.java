package dev.docket.supervisor.report;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import dev.docket.ledger.text.Printable;
import java.util.Locale;

/** Text for a terminal, built line by line. Nothing in a line can escape from it. */
public final class Lines {
  private final StringBuilder text = new StringBuilder();

  @CanIgnoreReturnValue
  public Lines add(String line) {
    text.append(Printable.of(line).stripTrailing()).append('\n');
    return this;
  }

  @CanIgnoreReturnValue
  @FormatMethod
  public Lines format(String format, Object... values) {
    return add(String.format(Locale.ROOT, format, values));
  }

  /** An indented line with a label in front. */
  @CanIgnoreReturnValue
  public Lines field(String label, String value) {
    return format("  %-9s %s", label, value);
  }

  /** A word as a POSIX shell needs it, for a command that the user may copy. */
  public static String shellWord(Object word) {
    String plain = word.toString();
    return plain.matches("[\\w./:=@+-]+") ? plain : "'" + plain.replace("'", "'\\''") + "'";
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
