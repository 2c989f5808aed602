package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.supervisor.drill.Scenario;
import dev.docket.supervisor.drill.Stage;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Plays scenarios, and prints each as it ends. */
final class Drills {
  private Drills() {}

  static List<Scenario.Outcome> play(
      List<Scenario> scenarios, Stage.Setting setting, Path folder, boolean quiet)
      throws IOException {
    List<Scenario.Outcome> outcomes = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      Scenario.Outcome outcome = scenario.play(setting, folder);
      outcomes.add(outcome);
      if (!quiet) {
        Console.out(
            new Lines()
                .format(
                    "%s  %-18s %s",
                    outcome.status().toUpperCase(Locale.ROOT), scenario.name(), outcome.reason()));
      }
    }
    return outcomes;
  }

  static int exitCode(List<Scenario.Outcome> outcomes) {
    return outcomes.stream().anyMatch(Scenario.Outcome::failed) ? ExitCode.FAILED : ExitCode.OK;
  }

  static JsonObject toJson(String member, List<Scenario.Outcome> outcomes) {
    return Json.object()
        .put("ok", exitCode(outcomes) == ExitCode.OK)
        .put(member, Json.array(outcomes, Scenario.Outcome::toJson));
  }
}
