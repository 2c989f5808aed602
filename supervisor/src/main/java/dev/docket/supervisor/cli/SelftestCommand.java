package dev.docket.supervisor.cli;

import dev.docket.supervisor.drill.Scenario;
import dev.docket.supervisor.drill.Scenarios;
import dev.docket.supervisor.drill.Scratch;
import dev.docket.supervisor.drill.Stage;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "selftest",
    header = "Try the boundary's own guarantees on this machine, offline.",
    footer = "%nExample:%n  docket selftest")
final class SelftestCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print the probes as JSON.")
  private boolean json;

  @Option(names = "--keep", description = "Leave the scratch workspace on disk.")
  private boolean keep;

  @Override
  public Integer call() throws IOException {
    try (Scratch scratch = new Scratch(keep)) {
      List<Scenario.Outcome> outcomes =
          Drills.play(Scenarios.SELF_TEST, Stage.Setting.offline(), scratch.root(), json);
      if (json) {
        Console.json(
            Drills.toJson("probes", outcomes)
                .putIfPresent("workspace", keep ? scratch.root().toString() : null));
      } else if (keep) {
        Console.out(new Lines().add("The workspace is kept at " + scratch.root()));
      }
      return Drills.exitCode(outcomes);
    }
  }
}
