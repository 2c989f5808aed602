package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.supervisor.drill.LoadDriver;
import dev.docket.supervisor.drill.Tally;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "load",
    header = "Drive many calls through a run's gateway. Start it under `docket run`.",
    exitCodeOnExecutionException = ExitCode.USAGE,
    footer =
        "%nExits 3 if a call failed; refusals are counted apart.%n%nExample:%n  docket run"
            + " --upstream openai=http://127.0.0.1:9100 -- docket load --calls 2000")
final class LoadCommand implements Callable<Integer> {
  private static final int CALLS_FAILED = 3;
  private static final int MOST_THREADS = 4096;

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--calls",
      paramLabel = "N",
      description = "Default: 1000, or no limit with --seconds.")
  private @Nullable String calls;

  @Option(
      names = "--concurrency",
      paramLabel = "N",
      description = "Threads, up to 4096. Default: 8")
  private String concurrency = "8";

  @Option(names = "--seconds", paramLabel = "S", description = "Stop after this long.")
  private @Nullable String seconds;

  @Option(names = "--rate", paramLabel = "N", description = "Calls a second, over all threads.")
  private @Nullable String rate;

  @Option(
      names = "--route",
      paramLabel = "PATH",
      description = "Default: openai/v1/chat/completions")
  private String route = "openai/v1/chat/completions";

  @Option(names = "--timeout", paramLabel = "S", description = "For one call. Default: 60")
  private String timeout = "60";

  @Option(names = "--report", paramLabel = "FILE", description = "Write the counts there too.")
  private @Nullable Path report;

  @Override
  public Integer call() throws IOException, InterruptedException {
    LoadDriver driver =
        new LoadDriver(
            calls != null
                ? Flags.parse(command, "--calls", Kind.count(0), calls)
                : seconds != null ? Long.MAX_VALUE : 1000,
            (int)
                Math.min(
                    Flags.parse(command, "--concurrency", Kind.count(1), concurrency),
                    MOST_THREADS),
            seconds == null ? null : duration("--seconds", seconds),
            rate == null ? null : Flags.parse(command, "--rate", Kind.POSITIVE, rate),
            route,
            duration("--timeout", timeout));
    long start = System.nanoTime();
    Tally tally = driver.run(System.getenv());
    long millis = Math.max(1, (System.nanoTime() - start) / 1_000_000);
    JsonObject counts = tally.toJson().put("seconds", Json.of(BigDecimal.valueOf(millis, 3)));
    counts.put("calls_per_second", counts.get("answered").longOr(0) * 1000 / millis);
    Console.json(counts);
    if (report != null) {
      Files.writeString(report, JsonText.pretty(counts) + "\n");
    }
    return tally.hasErrors() ? CALLS_FAILED : ExitCode.OK;
  }

  private Duration duration(String flag, String value) {
    return Duration.ofMillis(
        Flags.parse(command, flag, Kind.POSITIVE, value).scaleByPowerOfTen(3).longValue());
  }
}
