package dev.docket.supervisor.cli;

import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.report.Page;
import dev.docket.supervisor.report.RunReport;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.RunOptions;
import dev.docket.supervisor.run.Segment;
import dev.docket.supervisor.run.Supervision;
import dev.docket.verify.Examined;
import dev.docket.verify.LedgerSearch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    header = "Run a command under a policy, and write its receipt.",
    customSynopsis = "docket run [flags] -- <command> [args...]",
    footer = "%nExample:%n  docket run --max-usd 5 -- python agent.py")
final class RunCommand implements Callable<Integer>, RunsCommand {
  @Mixin private RunFlags flags = new RunFlags();

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--report",
      paramLabel = "summary|full",
      order = 39,
      description = "What to print on standard error when the run ends.")
  private String report = "summary";

  @Parameters(paramLabel = "COMMAND", hidden = true)
  private List<String> argv = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    boolean full =
        Flags.parse(command, "--report", Kind.oneOf("summary", "full"), report).equals("full");
    RunOptions options = flags.options();
    if (argv.isEmpty()) {
      throw new BadInputException(
          "nothing to run; put the command after --, as in: docket run --max-usd 5 -- python"
              + " agent.py");
    }
    Segment.Closed run;
    try {
      run = Supervision.run(options, argv, System.getenv(), ProcessBuilder.Redirect.INHERIT);
    } catch (IOException e) {
      Console.error(
          "the record in "
              + options.directory().root()
              + " could not be finished: "
              + BadInputException.cause(e)
              + ". Once it can be written, run `docket recover`");
      return ExitCode.INTERNAL;
    }
    if (full) {
      Console.err(
          RunReport.of(
                  Examined.of(run.receiptFile(), LedgerSearch.unless(run.ledgerFile())),
                  Page.terminal())
              + "\n");
    }
    Console.err(Console.summary(run));
    return (int) run.receipt().get("session").get("exit_code").longOr(ExitCode.INTERNAL);
  }
}
