package dev.docket.supervisor.report;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.PriceFamily;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.text.Printable;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A price table, or one model's part of it, for a terminal. */
public final class PriceList {
  private PriceList() {}

  public static String of(PriceTable table) {
    Lines lines =
        heading(table)
            .format("%-11s %10s %10s %10s  %s", "provider", "input", "cached", "output", "models");
    for (PriceFamily family : table.families()) {
      Json json = family.json();
      Rates rates = family.ratesAt(Instant.now());
      String models =
          Stream.of("pattern", "releases")
              .map(member -> json.get(member).textOr(""))
              .filter(globs -> !globs.isEmpty())
              .collect(Collectors.joining(" / "));
      lines.format(
          "%-11s %10s %10s %10s  %s  [%s]",
          json.get("provider").textOr("any"),
          rate(rates, Item.INPUT),
          rate(rates, Item.CACHED_INPUT),
          rate(rates, Item.OUTPUT),
          Printable.shorten(models, 50),
          json.get("source").textOr(""));
    }
    return lines.toString();
  }

  /** What applies to a model now, and what would change it. */
  public static String of(PriceTable table, String model, ModelPrices prices) {
    Tariff tariff = prices.tariff(Instant.now(), Service.STANDARD, 0);
    Lines lines = heading(table).add(model + ": " + tariff.source());
    tariff
        .rates()
        .toJson()
        .forEach((kind, rate) -> lines.format("  %-16s %s", kind, rate.textOr("")));
    prices.family().describeVariants().forEach(variant -> lines.add("  " + variant));
    if (prices.isAssumed()) {
      lines.add(
          "This price is assumed. Give the real one with --prices FILE, or declare the model free"
              + " with --free GLOB.");
    }
    return lines.toString();
  }

  private static Lines heading(PriceTable table) {
    Lines lines =
        new Lines()
            .format(
                "Price table: %s, as of %s",
                table.origin(), requireNonNullElse(table.asOf(), "an unstated date"))
            .add("Digest: " + table.digest());
    table
        .document()
        .get("_meta")
        .get("sources")
        .items()
        .forEach(source -> lines.add("Source: " + source.textOr("")));
    return lines
        .add("US dollars per million tokens; searches and audio seconds per thousand.")
        .add("");
  }

  private static String rate(Rates rates, Item item) {
    return rates.of(item).stripTrailingZeros().toPlainString();
  }
}
