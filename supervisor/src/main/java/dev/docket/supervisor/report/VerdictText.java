package dev.docket.supervisor.report;

import dev.docket.verify.Batch;
import dev.docket.verify.Report;

/** A verification's outcome, for a terminal. */
public final class VerdictText {
  private VerdictText() {}

  /** One line for one receipt of many. */
  public static String of(Batch.Outcome outcome) {
    String headline = outcome.report() == null ? "NOT VERIFIED" : outcome.report().headline();
    return new Lines()
        .add(
            headline
                + "  "
                + outcome.receipt()
                + (outcome.problem() == null ? "" : ": " + outcome.problem()))
        .toString();
  }

  public static String of(Report report) {
    Lines lines = new Lines().add(report.headline());
    if (report.ledger() != null) {
      lines.add("  ledger: " + report.ledger());
    }
    report
        .checks()
        .forEach(
            check -> lines.format("  %s  %s: %s", check.status(), check.name(), check.detail()));
    return lines.toString();
  }
}
