package dev.docket.supervisor.policy;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lengths of time as users write them: a number and its unit, such as {@code 90s} or {@code 1.5d}.
 */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?(ms|[smhdw])");
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);

  private Durations() {}

  /** The time that a text in lower case names; null if it names none. */
  public static @Nullable Duration parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Duration.ofMillis(
            Math.round(
                Double.parseDouble(form.group(1)) * requireNonNull(MILLIS.get(form.group(2)))))
        : null;
  }
}
