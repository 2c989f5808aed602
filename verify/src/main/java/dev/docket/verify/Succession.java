package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds the verified segments of rotated runs against each other, so that none can go missing. */
final class Succession {
  private static final String CHECK = "x-segments";

  private final Map<Json, Json> byNumber = new HashMap<>();

  Succession(List<Report> verified) {
    verified.forEach(
        report -> byNumber.put(report.receipt().get("docket_number"), report.receipt()));
  }

  /** The report, with a verdict on its neighbours. */
  Report judge(Report report) {
    List<Verdict> checks = new ArrayList<>(report.checks());
    checks.add(verdict(report));
    return new Report(report.receipt(), report.ledger(), checks);
  }

  private Verdict verdict(Report report) {
    Json receipt = report.receipt();
    Series series = Series.of(receipt);
    Json total = series.place().get("total");
    if (total.exists() && !Series.Sum.from(total).equals(Series.through(receipt))) {
      return fail("the run's total is not the spend before this segment plus its own");
    }
    if (series.number() != 1 || !series.previous().isNothing()) {
      Json before = byNumber.get(series.previous().get("docket_number"));
      if (before == null) {
        return fail(missing(series.number() - 1, series.previous()));
      } else if (!follows(receipt, before)) {
        return fail("it does not go on from the head and the spend of " + name(series.previous()));
      }
    }
    if (series.continues()) {
      Json after = byNumber.get(series.next().get("docket_number"));
      if (after == null) {
        Path ledger = report.ledger() == null ? null : series.nextLedger(report.ledger());
        if (ledger == null || !Files.exists(ledger)) {
          return fail(missing(series.number() + 1, series.next()));
        }
        return Series.isGoing(ledger.resolveSibling(""), series.run())
            ? new Verdict(CHECK, Verdict.Status.SKIP, "the run is still going")
            : fail(
                missing(series.number() + 1, series.next())
                    + "; if its supervisor died, run `docket recover`");
      } else if (!follows(after, receipt)) {
        return fail(name(series.next()) + " does not go on from its head and its spend");
      }
    }
    return new Verdict(
        CHECK, Verdict.Status.PASS, "segment " + series.number() + " fits its neighbours");
  }

  private static boolean follows(Json later, Json earlier) {
    Series second = Series.of(later);
    Series first = Series.of(earlier);
    return second.previous().get("head").equals(earlier.get("ledger").get("head"))
        && first.next().get("docket_number").equals(later.get("docket_number"))
        && second.run().equals(first.run())
        && second.number() == first.number() + 1
        && second.before().equals(Series.through(earlier));
  }

  private static String missing(long number, Json neighbour) {
    return "segment "
        + number
        + " of its run, "
        + name(neighbour)
        + ", has no receipt here that verifies";
  }

  private static String name(Json neighbour) {
    return Printable.shorten(neighbour.get("docket_number").textOr("(unnamed)"), 80);
  }

  private static Verdict fail(String detail) {
    return new Verdict(CHECK, Verdict.Status.FAIL, detail);
  }
}
