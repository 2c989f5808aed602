package dev.docket.supervisor.report;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.workspace.restore.Restore;
import dev.docket.supervisor.workspace.restore.Step;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A restore's plan or outcome, for a terminal. */
public final class RestoreText {
  private static final int MOST_UNCOVERED = 50;
  private static final int SHORT_DIGEST = 12;

  private RestoreText() {}

  public static String of(Restore restore) {
    Secrets secrets = restore.setting().secrets();
    Path record = restore.record();
    Json source = restore.plan().source();
    Lines lines =
        new Lines()
            .format(
                "docket restore: %s %s into %s",
                source.get("undoes").exists() ? "undoing a restore of run" : "run",
                source.get("docket_number").textOr(""),
                Names.spell(restore.setting().root()))
            .add("");
    for (Step step : restore.steps()) {
      lines.format("  %-16s %s", step.outcome().verb(record != null), secrets.mask(describe(step)));
    }
    lines.add(restore.steps().isEmpty() ? "  nothing to restore" : "");
    if (record == null) {
      lines.add("  dry run: nothing was written. Add --apply to restore these paths.");
    } else {
      List<String> counts = new ArrayList<>();
      restore
          .counts()
          .forEach(
              (outcome, count) -> counts.add(count.longOr(0) + " " + outcome.replace('_', ' ')));
      lines
          .add("  applied: " + (counts.isEmpty() ? "nothing" : String.join(", ", counts)))
          .add("  recorded: " + record);
      if (restore.steps().stream().anyMatch(step -> step.outcome().writes())) {
        lines.add("  to undo: docket restore --undo " + Lines.shellWord(record) + " --apply");
      }
    }
    Map<String, String> uncovered = restore.plan().notCovered();
    if (!uncovered.isEmpty()) {
      lines
          .add("")
          .add("  the snapshot could not cover " + Printable.count(uncovered.size(), "path") + ":");
      uncovered.entrySet().stream()
          .limit(MOST_UNCOVERED)
          .forEach(gap -> lines.add("    " + secrets.mask(gap.getKey()) + ": " + gap.getValue()));
      if (uncovered.size() > MOST_UNCOVERED) {
        lines.add("    and more, which --json lists");
      }
    }
    return lines.toString();
  }

  private static String describe(Step step) {
    Node wanted = step.wanted();
    Node shown = wanted != null ? wanted : step.found();
    return step.path()
        + (shown != null && shown.isDirectory() ? "/" : "")
        + (wanted != null && wanted.sha256().length() > SHORT_DIGEST
            ? " -> " + wanted.sha256().substring(0, SHORT_DIGEST)
            : "")
        + (step.reason().isEmpty() ? "" : " - " + step.reason());
  }
}
