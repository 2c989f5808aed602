package dev.docket.supervisor.report;

import dev.docket.verify.Report;

/** A verification's outcome, for a terminal. */
public final class VerdictText {
  private VerdictText() {}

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
