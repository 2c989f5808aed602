package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.supervisor.drill.Demo;
import dev.docket.supervisor.drill.Scratch;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.report.VerdictText;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    header = "Stop a runaway agent at its cap and verify the receipt: offline, with no key.",
    footer = "%nExample:%n  docket demo --tamper")
final class DemoCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Option(names = "--max-usd", paramLabel = "AMOUNT", description = "The cap. Default: 0.50")
  private String maxUsd = "0.50";

  @Option(names = "--tamper", description = "Then change one byte of the ledger, and verify again.")
  private boolean tamper;

  @Option(names = "--cache", description = "Let the response cache answer the first 25 repeats.")
  private boolean cache;

  @Option(names = "--keep", description = "Leave the workspace on disk.")
  private boolean keep;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Policy policy =
        Flags.parse(command, "--max-usd", () -> Policy.DEFAULT.with(Keys.MAX_USD, Json.of(maxUsd)));
    try (Scratch scratch = new Scratch(keep)) {
      Demo demo =
          Demo.run(scratch, cache ? policy.with(Keys.CACHE_MAX_HITS, Json.of(25)) : policy, tamper);
      if (json) {
        JsonObject kept =
            Json.object()
                .put("ledger", demo.run().ledgerFile().toString())
                .put("receipt", demo.run().receiptFile().toString())
                .put("workspace", scratch.root().toString());
        Console.json(demo.toJson().putAll(keep ? kept : Json.ABSENT));
      } else {
        narrate(demo, scratch);
      }
      return demo.held() ? ExitCode.OK : ExitCode.FAILED;
    }
  }

  private void narrate(Demo demo, Scratch scratch) {
    Console.out("An agent that never stops calling a scripted provider was run under a cap.\n\n");
    Console.out(Console.summary(demo.run()) + "\n" + VerdictText.of(demo.verified()));
    if (demo.tampered() != null) {
      Console.out(
          "\nThe same receipt, after one byte of its ledger was changed:\n\n"
              + VerdictText.of(demo.tampered()));
    }
    Console.out(
        new Lines()
            .add("")
            .add(
                keep
                    ? "The workspace is kept at " + scratch.root()
                    : "The workspace has been removed; pass --keep to look at its files."));
  }
}
