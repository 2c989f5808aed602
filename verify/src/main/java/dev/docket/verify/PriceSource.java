package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the embedded rates against a table from outside the receipt. A difference fails against a
 * table that the reader trusts; against the bundled one it is only shown, since prices change.
 */
final class PriceSource implements Check {
  private static final String NAME = "x-price-source";
  private static final int MOST_COMPARED = 2000;
  private static final int MOST_HOURS = 7 * 24;

  private final Json receipt;
  private final RowPrices embedded;
  private final @Nullable PriceTable trusted;

  /** The least and the most input with which each tariff was used. */
  private final Map<Use, long[]> uses = new LinkedHashMap<>();

  private long stated;

  private record Use(String provider, String model, long tariff, @Nullable String tier) {}

  PriceSource(Json receipt, RowPrices embedded, @Nullable PriceTable trusted) {
    this.receipt = receipt;
    this.embedded = embedded;
    this.trusted = trusted;
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    if (row.get("stated_cost_usd").exists()) {
      stated++;
      return;
    }
    long input = row.get("input_tokens").longOr(0);
    for (Json part : row.get("parts").items()) {
      note(row, part, part.get("input_tokens").longOr(0));
      input -= part.get("input_tokens").longOr(0);
    }
    note(row, row, input);
  }

  private void note(Json row, Json portion, long input) {
    if (uses.size() <= MOST_COMPARED) {
      Use use =
          new Use(
              row.get("provider").textOr(""),
              Printable.shorten(ModelResponse.modelOf(portion), 256),
              portion.get("tariff").longOr(-1),
              row.get("service_tier").text());
      long[] range = uses.computeIfAbsent(use, first -> new long[] {input, input});
      range[0] = Math.min(range[0], input);
      range[1] = Math.max(range[1], input);
    }
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    String exception =
        stated == 0
            ? ""
            : "; "
                + Printable.count(stated, "call")
                + " had the provider's own charge, which no table gives";
    if (uses.isEmpty()) {
      out.skip(NAME, "no call was priced by a table%s", exception);
      return;
    }
    PriceTable table = trusted == null ? PriceTable.bundled() : trusted;
    List<Instant> times = times();
    List<String> differences = new ArrayList<>();
    uses.forEach(
        (use, range) ->
            Arrays.stream(range)
                .mapToObj(input -> difference(table, use, input, times))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(differences::add));
    if (uses.size() > MOST_COMPARED) {
      differences.add("there are too many tariffs to compare");
    }
    if (differences.isEmpty()) {
      out.pass(NAME, "the rates are those of the table (%s)%s", table.origin(), exception);
    } else if (trusted == null) {
      out.skip(
          NAME,
          "differs from the bundled table: %s. Pass --prices FILE to hold it to one that you trust",
          String.join("; ", differences.stream().limit(3).toList()));
    } else {
      out.fail(NAME, "%s", String.join("; ", differences));
    }
  }

  /** Some moment in each hour of the run, since rates change with the date and the time of day. */
  private List<Instant> times() {
    try {
      Instant end = Instant.parse(receipt.get("created_at").textOr(""));
      long seconds =
          requireNonNullElse(
                      receipt.get("session").get("duration_seconds").decimal(), BigDecimal.ZERO)
                  .abs()
                  .min(BigDecimal.valueOf(1_000_000_000))
                  .longValue()
              + 1;
      return Stream.concat(
              LongStream.rangeClosed(0, Math.min(seconds / 1800, 2 * MOST_HOURS))
                  .mapToObj(half -> end.minusSeconds(half * 1800)),
              Stream.of(end.minusSeconds(seconds)))
          .filter(time -> time.atOffset(ZoneOffset.UTC).getYear() > 0)
          .toList();
    } catch (DateTimeException e) {
      return List.of(Instant.now());
    }
  }

  private @Nullable String difference(PriceTable table, Use use, long input, List<Instant> times) {
    Rates own;
    try {
      own = embedded.rates(use.model(), use.tariff());
    } catch (BadInputException e) {
      return use.model() + " has no embedded price";
    }
    String first = null;
    for (ModelPrices prices : table.candidates(use.provider(), use.model())) {
      for (Instant time : times) {
        for (String region : Arrays.asList(null, "us")) {
          Rates listed = prices.tariff(time, new Service(use.tier(), region), input).rates();
          Optional<Item> differing =
              embedded.kinds().stream()
                  .filter(item -> own.of(item).compareTo(listed.of(item)) != 0)
                  .findFirst();
          if (differing.isEmpty()) {
            return null;
          }
          Item item = differing.get();
          first =
              first != null
                  ? first
                  : use.model()
                      + " "
                      + item.rateName()
                      + " is "
                      + own.of(item).toPlainString()
                      + " here and "
                      + listed.of(item).toPlainString()
                      + " there";
        }
      }
    }
    return first;
  }
}
