package dev.docket.it.bench;

import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.receipt.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Memory and throughput of a run that rotates every second under full load. */
public final class RotationBench {
  private static final int CONNECTIONS = 32;
  private static final int ROUNDS = 5;
  private static final int SECONDS = 6;

  private RotationBench() {}

  @SuppressWarnings("try") // The mock is only held open.
  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    Path body = box.write("body.json", Load.request(2047, 2, ""));
    try (Running mock = Nginx.mock(box);
        Running run =
            box.start(Bench.waitingRun("--rotate=1s", "--upstream", "openai=" + Nginx.MOCK))) {
      String url = run.firstLine() + "openai/v1/chat/completions";
      long answered = 0;
      Bench.row(
          "| Rotations | Calls | Calls/s | Live heap MiB | Peak resident MiB"
              + " |%n|--:|--:|--:|--:|--:|");
      for (int round = 0; round < ROUNDS; round++) {
        Load load = Load.measure(box, url, List.of(), body, CONNECTIONS, SECONDS);
        answered += load.calls();
        Bench.row(
            "| %d | %,d | %,.0f | %.1f | %.0f |",
            DocketDirectory.list(box.directory().runs(), DocketDirectory.LEDGER_SUFFIX).size() - 1,
            answered,
            load.perSecond(),
            liveMib(box, run.process().pid()),
            Bench.peakMib(run.process().toHandle()));
      }
      run.finish().expect(0);
      Bench.run(box, Bench.docket("verify", box.directory().root()));
      long billed = Series.through(ReceiptFile.glance(box.directory().latestReceipt())).calls();
      // Each round can hang up on one call for each connection.
      if (billed < answered || billed > answered + ROUNDS * CONNECTIONS) {
        throw new IllegalStateException(
            answered + " calls were answered, and the receipts have " + billed);
      }
    }
  }

  private static double liveMib(Sandbox box, long pid) throws IOException {
    String histogram = Bench.run(box, Sandbox.words("jcmd", pid, "GC.class_histogram"));
    return Double.parseDouble(histogram.replaceFirst("(?s).*Total\\s+\\d+\\s+(\\d+).*", "$1"))
        / (1 << 20);
  }
}
