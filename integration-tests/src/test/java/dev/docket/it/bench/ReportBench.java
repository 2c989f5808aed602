package dev.docket.it.bench;

import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.signing.Attester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The reading commands on a short run, a very long one, and a long history, in a heap of 256 MiB.
 */
public final class ReportBench {
  private ReportBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.environment.put("JDK_JAVA_OPTIONS", "-Xmx256m");
    Path small = LongRun.write(box.directory(), "DKT-20270101-SMALL", 100, Attester.NONE);
    Path large = LongRun.write(box.directory(), "DKT-20270101-LARGE", 500_000, Attester.NONE);
    Bench.row("| Command | 100 calls, s | A million events, s |%n|---|--:|--:|");
    for (List<?> command :
        List.of(
            List.of("report"),
            List.of("report", "--html", "--out", "/dev/null"),
            List.of("explain"),
            List.of("diff", small))) {
      Bench.row(
          "| `%s` | %.2f | %.1f |",
          command.contains("--html") ? "report --html" : command.get(0),
          Bench.seconds(box, 5, Bench.docket(command, small)),
          Bench.once(box, Bench.docket(command, large)));
    }
    for (int run = 0; run < 10_000; run++) {
      Files.copy(small, box.directory().receipt("DKT-20270102-" + run));
    }
    Bench.row(
        "%n`ls` over 10,000 runs of 100 calls: %.2f s", Bench.seconds(box, 3, Bench.docket("ls")));
  }
}
