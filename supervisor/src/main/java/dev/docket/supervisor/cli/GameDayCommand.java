package dev.docket.supervisor.cli;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.drill.PostMortem;
import dev.docket.supervisor.drill.Scenario;
import dev.docket.supervisor.drill.Scenarios;
import dev.docket.supervisor.drill.Stage;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "game-day",
    header = "Play nine failures end to end, audit each, and write a post-mortem.",
    footer = "%nExample:%n  docket game-day --phases ledger-pressure,rollback")
final class GameDayCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "An empty folder for the evidence. Default: a new one in .docket/game-days")
  private @Nullable Path out;

  @Option(
      names = "--phases",
      paramLabel = "NAME",
      arity = "1..*",
      split = ",",
      description = "Play only these.")
  private List<String> phases = new ArrayList<>();

  @Option(
      names = "--online",
      description = "Use your own OpenAI-compatible provider and key. Needs --max-usd.")
  private boolean online;

  @Option(
      names = "--max-usd",
      paramLabel = "AMOUNT",
      description = "The most that all phases together may spend.")
  private @Nullable String maxUsd;

  @Option(names = "--json", description = "Print the phases as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    List<Scenario> scenarios =
        phases.isEmpty()
            ? Scenarios.GAME_DAY
            : Flags.parse(command, "--phases:", () -> Scenarios.named(phases));
    Money cap = maxUsd == null ? null : Flags.parse(command, "--max-usd", Kind.MONEY, maxUsd);
    if (online && (cap == null || !Scenarios.GAME_DAY.containsAll(scenarios))) {
      throw new BadInputException(
          "--online spends real money, so it needs --max-usd, and plays only the game day's own"
              + " phases");
    }
    Money each =
        cap == null
            ? null
            : new Money(
                cap.usd().divide(BigDecimal.valueOf(scenarios.size()), 6, RoundingMode.DOWN));
    Path folder = folder();
    List<Scenario.Outcome> outcomes =
        Drills.play(
            scenarios, Stage.Setting.of(online ? System.getenv() : null, each), folder, json);
    Path postMortem =
        Files.writeString(folder.resolve("post-mortem.md"), PostMortem.of(outcomes, folder));
    if (json) {
      Console.json(Drills.toJson("phases", outcomes).put("post_mortem", postMortem.toString()));
    } else {
      Console.out(new Lines().add("Post-mortem: " + postMortem));
    }
    return Drills.exitCode(outcomes);
  }

  private Path folder() throws IOException {
    if (out == null) {
      DocketDirectory directory = new DocketDirectory(Path.of(DocketDirectory.DEFAULT));
      directory.prepare();
      return Files.createTempDirectory(
          directory.folder("game-days"), LocalDate.now(ZoneOffset.UTC) + "-");
    }
    try (Stream<Path> content = Files.list(Files.createDirectories(out))) {
      if (content.findAny().isPresent()) {
        throw new BadInputException("--out " + out + " is not empty");
      }
    }
    return out;
  }
}
