package dev.docket.supervisor.cli;

import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.launch.LaunchFolder;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.process.NodeVerifier;
import dev.docket.supervisor.report.ConformanceText;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Bundled;
import dev.docket.verify.conformance.Candidate;
import dev.docket.verify.conformance.Trial;
import dev.docket.verify.conformance.Vector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "conformance",
    header = "Hold a verifier to a corpus of valid and invalid receipts.",
    exitCodeOnExecutionException = ExitCode.USAGE,
    footer = "%nExample:%n  docket conformance --cmd 'my-verify {file} --json{ledger_flag}'")
final class ConformanceCommand implements Callable<Integer> {
  @Option(
      names = "--cmd",
      paramLabel = "COMMAND",
      description = "The verifier to try. Default: Docket's own.")
  private @Nullable String command;

  @Mixin private ImplFlag impl = new ImplFlag();

  @Option(
      names = "--corpus",
      paramLabel = "DIR",
      description = "Default: the specification's vectors.")
  private @Nullable Path corpus;

  @Option(names = "--list", description = "List every check and what it asserts.")
  private boolean list;

  @Option(
      names = "--capabilities",
      description = "Compare the checks that the verifier reports with the registry.")
  private boolean capabilities;

  @Option(
      names = "--allow-gaps",
      description = "Do not fail for checks that the verifier skips or lacks.")
  private boolean allowGaps;

  @Override
  public Integer call() throws IOException {
    if (list) {
      Lines lines = new Lines();
      Bundled.registry()
          .forEach(
              check ->
                  lines.format(
                      "%-24s %s", check.get("id").textOr(""), check.get("assertion").textOr("")));
      Console.out(lines);
      return ExitCode.OK;
    }
    try (LaunchFolder scratch = new LaunchFolder()) {
      List<Vector> vectors =
          Vector.under(
              corpus == null ? Bundled.unpackVectors(Executables.ownJar(), scratch.get()) : corpus);
      List<Trial> trials = Trial.all(vectors, candidate(scratch));
      ConformanceText text =
          capabilities ? ConformanceText.ofCapabilities(trials) : ConformanceText.ofGrades(trials);
      Console.out(text.lines());
      return text.wrong() || (text.gaps() && !allowGaps) ? ExitCode.FAILED : ExitCode.OK;
    }
  }

  private Candidate candidate(LaunchFolder scratch) throws IOException {
    if (command != null && !command.contains("{file}")) {
      throw new BadInputException("--cmd must say where the receipt goes, with {file}");
    } else if (command != null) {
      return Candidate.program(Candidate.words(command));
    }
    return impl.isNode()
        ? Candidate.program(
            Stream.concat(
                    NodeVerifier.command(scratch.get()).stream(),
                    Stream.of("{file}", "--json{ledger_flag}"))
                .toList())
        : Candidate.ours();
  }
}
