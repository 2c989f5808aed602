package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a family's rates that applies when all of its conditions hold.
 *
 * @param above applies when all of the call's input is more than this; -1 for any call
 * @param times multiplies the token rates reached so far
 */
record Variant(
    @Nullable LocalDate since,
    @Nullable Hours hours,
    boolean weekdaysOnly,
    @Nullable String tier,
    @Nullable String region,
    long above,
    Rates rates,
    @Nullable BigDecimal times) {
  static final List<String> MEMBERS =
      List.of("since", "hours", "weekdays_only", "tier", "region", "above", "times");

  /** A daily span in UTC, which may run past midnight. */
  record Hours(LocalTime from, LocalTime until) {
    boolean contain(LocalTime time) {
      return from.isBefore(until)
          ? !time.isBefore(from) && time.isBefore(until)
          : !time.isBefore(from) || time.isBefore(until);
    }
  }

  static Variant from(Json json) {
    Json times = json.get("times");
    BigDecimal factor = times.decimal();
    if (times.exists()
        && (factor == null
            || factor.signum() < 0
            || factor.compareTo(BigDecimal.valueOf(100)) > 0)) {
      throw new BadInputException("times must be a factor from 0 to 100");
    }
    try {
      return new Variant(
          json.get("since").exists() ? LocalDate.parse(json.get("since").textOr("")) : null,
          json.get("hours").exists() ? hours(json.get("hours").textOr("")) : null,
          json.get("weekdays_only").isTrue(),
          json.get("tier").text(),
          json.get("region").text(),
          PriceFamily.count(json, "above", -1),
          Rates.from(json, Item.ALL),
          factor);
    } catch (DateTimeParseException e) {
      throw new BadInputException(
          "\""
              + e.getParsedString()
              + "\" is not a date like 2027-01-31 or hours like 01:00-04:00");
    }
  }

  private static Hours hours(String span) {
    int dash = span.indexOf('-');
    return new Hours(
        LocalTime.parse(span.substring(0, Math.max(dash, 0))),
        LocalTime.parse(span.substring(dash + 1)));
  }

  boolean holds(LocalDateTime utc, Service service, long input) {
    return input > above
        && (tier == null || tier.equals(service.tier()))
        && (region == null || region.equals(service.region()))
        && (since == null || !utc.toLocalDate().isBefore(since))
        && (hours == null || hours.contain(utc.toLocalTime()))
        && !(weekdaysOnly && utc.getDayOfWeek().getValue() > 5);
  }

  Rates applyTo(Rates before) {
    Rates after = before.overriddenBy(rates);
    return times == null ? after : after.times(times);
  }

  /** Its conditions, in a few words. */
  List<String> conditions() {
    return Stream.of(
            since == null ? "" : "since " + since,
            hours == null ? "" : hours.from() + "-" + hours.until() + " UTC",
            weekdaysOnly ? "weekdays" : "",
            tier == null ? "" : tier + " tier",
            region == null ? "" : "region " + region,
            above < 0 ? "" : "above " + above + " input tokens")
        .filter(words -> !words.isEmpty())
        .toList();
  }
}
