package dev.docket.supervisor.cli;

import dev.docket.ledger.finding.Comparison;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.report.DiffText;
import dev.docket.supervisor.report.Page;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Examined;
import dev.docket.verify.LedgerSearch;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diff",
    header = "Compare two runs.",
    footer =
        "%nExample:%n  docket diff baseline.receipt.json .docket/latest.receipt.json --fail-over"
            + " 20")
final class DiffCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Parameters(
      arity = "2",
      paramLabel = "RUN",
      description = "The earlier and the later run, each a receipt's path or a docket number.")
  private List<String> runs = new ArrayList<>();

  @Option(
      names = "--fail-over",
      paramLabel = "PERCENT",
      description = "Exit 1 if the cost grew by more than this, or a receipt does not verify.")
  private @Nullable String failOver;

  @Option(names = "--json", description = "Print the comparison as JSON.")
  private boolean json;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException {
    BigDecimal limit =
        failOver == null
            ? null
            : Flags.parse(
                command, "--fail-over", Kind.NOT_NEGATIVE, failOver.replaceFirst("%$", ""));
    Examined left = Examined.of(directory.get().locate(runs.get(0)), LedgerSearch::find);
    Examined right = Examined.of(directory.get().locate(runs.get(1)), LedgerSearch::find);
    if (limit != null
        && Stream.of(left, right).anyMatch(run -> Series.of(run.receipt()).isRotated())) {
      throw new BadInputException(
          "--fail-over compares whole runs, and one of these is a segment of a rotated run; `docket"
              + " ls` has their totals");
    }
    Comparison comparison = new Comparison(left.receipt(), right.receipt());
    boolean verified = left.report().ok() && right.report().ok();
    if (json) {
      Stream.of(left, right).forEach(Console::warn);
      Console.json(comparison.toJson().put("verified", verified));
    } else {
      Console.out(DiffText.of(left, right, Page.terminal()));
    }
    if (limit == null || (verified && !comparison.grewBeyond(limit))) {
      return ExitCode.OK;
    }
    Console.note(
        verified
            ? "the cost grew by more than " + limit.toPlainString() + "%"
            : "a receipt does not verify, so its cost cannot be relied on");
    return ExitCode.FAILED;
  }
}
