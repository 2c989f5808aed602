package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.Follower;
import dev.docket.ledger.receipt.History;
import dev.docket.ledger.receipt.LiveLedgers;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.report.LiveMeter;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    header = "Follow a run in progress from another terminal.",
    footer = "%nExample:%n  docket watch")
final class WatchCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 250;

  @Parameters(
      arity = "0..1",
      paramLabel = "LEDGER",
      description = "Default: that of the run in progress.")
  private @Nullable Path ledger;

  @Option(names = "--once", description = "Print the meter once, and exit.")
  private boolean once;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path path = ledger != null ? ledger : LiveLedgers.find(directory.get().runs(), start -> true);
    if (path == null || !Files.isRegularFile(path)) {
      throw new BadInputException(
          "no run is in progress in "
              + requireNonNullElse(path, directory.get().root())
              + "; `docket ls` lists past ones");
    }
    Follower run = new Follower(path);
    advance(run, path);
    String shown = "";
    while (true) {
      boolean live = run.isLive();
      Json facts = advance(run, path);
      String meter =
          LiveMeter.of(
              facts,
              run.hasEnded()
                  ? History.outcome(facts)
                  : live ? "running" : "its supervisor has died; run `docket recover`");
      if (!meter.equals(shown)) {
        // On a terminal the meter is drawn over its last self.
        Console.out(
            (Console.isTerminal() && !shown.isEmpty()
                    ? "\033[" + shown.lines().count() + "F\033[J"
                    : "")
                + meter);
        shown = meter;
      }
      if (once || run.hasEnded() || !live) {
        return run.hasEnded() || live ? ExitCode.OK : ExitCode.FAILED;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  @CanIgnoreReturnValue
  private static Json advance(Follower run, Path path) throws IOException {
    try {
      return run.advance();
    } catch (MalformedJsonException e) {
      throw new BadInputException(path + " cannot be followed: " + e.reason());
    }
  }
}
