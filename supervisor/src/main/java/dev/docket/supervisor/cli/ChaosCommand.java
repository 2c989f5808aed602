package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.drill.Chaos;
import dev.docket.supervisor.drill.Finding;
import dev.docket.supervisor.drill.Scenarios;
import dev.docket.supervisor.drill.Scratch;
import dev.docket.supervisor.drill.Stage;
import dev.docket.supervisor.drill.Tally;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "chaos",
    header = "Run a command against a gateway that misbehaves, then audit the record.",
    customSynopsis = "docket chaos [flags] [-- <command> [args...]]",
    footer =
        "%nWith no command, the scripted agent calls the scripted provider.%n%nExample:%n  docket"
            + " chaos --faults status=503:0.5,drop:0.1 --seed 7 --mode retry")
final class ChaosCommand implements Callable<Integer>, RunsCommand {
  @Spec private @Nullable CommandSpec command;
  @Mixin private RunFlags flags = new RunFlags();

  @Option(
      names = "--calls",
      paramLabel = "N",
      order = 52,
      description = "The scripted agent's calls. Default: 12")
  private String calls = "12";

  @Option(
      names = "--mode",
      paramLabel = "bounded|retry",
      order = 53,
      description = "Whether the scripted agent tries a failed call again.")
  private String mode = "bounded";

  @Option(
      names = "--scenario",
      paramLabel = "NAME",
      order = 54,
      description = "Play one of the game day's or the self-test's scenarios instead.")
  private @Nullable String scenario;

  @Parameters(paramLabel = "COMMAND", hidden = true)
  private List<String> argv = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    String name = scenario;
    if (name != null) {
      try (Scratch scratch = new Scratch(false)) {
        return Drills.exitCode(
            Drills.play(
                Flags.parse(command, "--scenario:", () -> Scenarios.named(List.of(name))),
                Stage.Setting.offline(),
                scratch.root(),
                false));
      }
    }
    boolean retry =
        Flags.parse(command, "--mode", Kind.oneOf("bounded", "retry"), mode).equals("retry");
    Map<String, String> agent =
        Map.of(
            "DOCKET_AGENT_CALLS",
            Flags.parse(command, "--calls", Kind.count(0), calls).toString(),
            "DOCKET_AGENT_MODE",
            retry ? "backoff" : "bounded",
            "DOCKET_AGENT_MAX_SLEEP",
            "1");
    flags.defaults = Policy.DEFAULT.with(Keys.FAULTS, Json.of(Chaos.USUAL_FAULTS));
    Chaos chaos = Chaos.run(flags.options(), argv, System.getenv(), agent);
    Lines audit = new Lines();
    chaos
        .audit()
        .forEach(finding -> audit.format("  %s  %s", finding.held() ? "PASS" : "FAIL", finding));
    if (!chaos.counted()) {
      audit.add("  SKIP  the command left no count of its own in $" + Tally.FILE_VARIABLE);
    }
    Console.err(Console.summary(chaos.run()) + audit);
    return chaos.audit().stream().allMatch(Finding::held)
        ? (int) chaos.run().receipt().get("session").get("exit_code").longOr(ExitCode.INTERNAL)
        : ExitCode.FAILED;
  }
}
