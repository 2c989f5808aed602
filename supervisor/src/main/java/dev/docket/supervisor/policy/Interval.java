package dev.docket.supervisor.policy;

import dev.docket.ledger.json.Json;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The time between rotations, as users write it. */
public final class Interval {
  private static final String OFF = "off";
  private static final Duration LEAST = Duration.ofMillis(100);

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
    Duration time = Durations.parse(text);
    return time == null || time.compareTo(LEAST) < 0 ? null : time;
  }
}
