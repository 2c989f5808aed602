package dev.docket.supervisor.pool;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;

/** How often a pool starts afresh. Days are in UTC, and a week begins on Monday. */
public enum PoolPeriod {
  DAY,
  WEEK,
  MONTH;

  public static PoolPeriod named(String word) {
    return valueOf(word.toUpperCase(Locale.ROOT));
  }

  static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC);
  }

  /** The first day of the period that a time is in. */
  LocalDate start(Instant time) {
    return switch (this) {
      case DAY -> day(time);
      case WEEK -> day(time).with(DayOfWeek.MONDAY);
      case MONTH -> day(time).withDayOfMonth(1);
    };
  }

  Instant end(Instant time) {
    LocalDate next =
        switch (this) {
          case DAY -> start(time).plusDays(1);
          case WEEK -> start(time).plusWeeks(1);
          case MONTH -> start(time).plusMonths(1);
        };
    return next.atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
