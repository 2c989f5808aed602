package dev.docket.supervisor.policy;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The time between rotations, as users write it. */
public final class Interval {
  private static final String OFF = "off";
  private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?(ms|[smhdw])");
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);
  private static final long LEAST_MILLIS = 100;

  static final Kind<String> KIND =
      new Kind<>(
          "off, or a time of 100ms or more with its unit, such as 90s, 30m, 12h, 1d or 1w",
          value -> {
            String text = value.textOr("").strip().toLowerCase(Locale.ROOT);
            return text.equals(OFF) || of(text) != null ? text : null;
          },
          Json::of);

  /** What a run that may never end starts from. */
  public static Policy daily() {
    return Policy.DEFAULT.with(Keys.ROTATE, Json.of("1d"));
  }

  private Interval() {}

  /** The time that a setting names; null if it names none. */
  public static @Nullable Duration of(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return null;
    }
    long millis =
        Math.round(Double.parseDouble(form.group(1)) * requireNonNull(MILLIS.get(form.group(2))));
    return millis < LEAST_MILLIS ? null : Duration.ofMillis(millis);
  }
}
