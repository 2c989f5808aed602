package dev.docket.verify;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.Latencies;
import dev.docket.ledger.text.Printable;
import org.jspecify.annotations.Nullable;

/** The latency summary describes exactly the rows that were timed. */
final class LatencySummary implements Check {
  private static final String NAME = "latency-summary";

  private final Json stated;
  private final Latencies latencies = new Latencies();
  private @Nullable String badRow;

  LatencySummary(Json receipt) {
    this.stated = receipt.get("latency");
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    Json millis = row.get("latency_ms");
    if (millis.exists() && millis.longOr(-1) < 0 && badRow == null) {
      badRow = "usage row " + index + " has the latency_ms " + Verdicts.show(millis);
    }
    latencies.add(millis);
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    Json actual = latencies.toJson();
    if (!stated.exists()) {
      out.skip(NAME, "the receipt states no latency");
      return;
    }
    out.judge(
        NAME,
        badRow != null ? badRow : Difference.between("latency", stated, actual, "the rows give"),
        "p50 %d ms, p99 %d ms over %s",
        actual.get("p50_ms").longOr(0),
        actual.get("p99_ms").longOr(0),
        Printable.count(actual.get("measured_calls").longOr(0), "timed call"));
  }
}
