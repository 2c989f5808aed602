package dev.docket.supervisor.report;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.workspace.event.TreeRead;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;

/** The lines of a run's summary that tell of files. */
final class FileSummary {
  private static final int MOST_NAMED = 5;

  private FileSummary() {}

  static void addTo(Lines lines, Json receipt, Path receiptFile) {
    if (Series.of(receipt).continues() && !receipt.get("session").get("recovered").isTrue()) {
      return;
    }
    Json files = receipt.get("files");
    long changed = files.get("changed").longOr(0);
    if (changed > 0) {
      lines.field(
          "files",
          String.format(
              Locale.ROOT,
              "%,d changed during the run: %,d added, %,d modified, %,d removed",
              changed,
              files.get("added").longOr(0),
              files.get("modified").longOr(0),
              files.get("removed").longOr(0)));
      lines.field(
          "",
          files.get("top_paths").items().stream()
                  .limit(MOST_NAMED)
                  .map(path -> Printable.shorten(path.textOr(""), 80))
                  .collect(Collectors.joining(", "))
              + (changed > MOST_NAMED ? " and more" : ""));
    } else if (receipt.get("event_counts").get(TreeRead.TYPE).isTruthy()
        && !receipt.get("session").get("recovered").isTrue()) {
      lines.field("files", "none changed during the run");
    }
    if (files.get("violations").isTruthy()) {
      lines.field(
          "VIOLATION",
          Printable.count(files.get("violations").longOr(0), "path")
              + " under deny_write changed during the run");
    }
    Json rollback = receipt.get("ops").get("rollback");
    if (rollback.get("applied").isTrue()) {
      lines.field(
          "rollback",
          Printable.count(rollback.get("restored").longOr(0), "path")
              + " put back"
              + (rollback.get("not_restored").isTruthy()
                  ? ", " + rollback.get("not_restored").longOr(0) + " NOT"
                  : "")
              + "; to undo that: docket restore --undo "
              + Lines.shellWord(rollback.get("record").textOr("")));
      return;
    } else if (!rollback.isNothing()) {
      lines.field("rollback", "refused: " + rollback.get("reason").textOr(""));
    }
    if (!receipt.get("ops").get("snapshot").isNothing()
        && (changed > 0 || receipt.get("session").get("recovered").isTrue())) {
      lines.field("undo", "docket restore " + Lines.shellWord(receiptFile));
    }
  }
}
