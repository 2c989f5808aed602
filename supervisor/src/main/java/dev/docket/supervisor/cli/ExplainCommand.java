package dev.docket.supervisor.cli;

import dev.docket.supervisor.report.Page;
import dev.docket.supervisor.report.RunReport;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Examined;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "explain",
    header = "Show where a run's money and risk went.",
    footer = "%nExample:%n  docket explain --json")
final class ExplainCommand implements Callable<Integer> {
  @Mixin private RunArgument run = new RunArgument();

  @Option(names = "--json", description = "Print the findings as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Examined examined = run.examine();
    if (json) {
      Console.warn(examined);
      Console.json(examined.explanation());
    } else {
      Console.out(RunReport.explain(examined, Page.terminal()));
    }
    return ExitCode.OK;
  }
}
