package dev.docket.it.bench;

import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Calls per second through Docket, with a dollar cap and the ledger on, beside nginx. */
public final class GatewayBench {
  private static final String PATH = "/v1/chat/completions";
  private static final int WARM_SECONDS = 10;
  private static final int SECONDS = 3;
  private static final int ROUNDS = 3;

  private record Work(String name, int bytes, int messages, int connections) {}

  private GatewayBench() {}

  @SuppressWarnings("try") // The servers are only held open.
  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.write(
        "policy.toml",
        "[caps]\nmax_usd = 1000000\n[resilience]\nmax_ledger_bytes = 100000000000\n");
    Bench.row(
        "| Work | nginx calls/s | Docket calls/s | Ratio | nginx p50 us | Docket p50 us | Docket"
            + " peak MiB |%n|---|--:|--:|--:|--:|--:|--:|");
    try (Running mock = Nginx.mock(box);
        Running proxy = Nginx.proxy(box)) {
      for (Work work :
          List.of(
              new Work("2 KB, 32 connections", 2047, 2, 32),
              new Work("200 KB, 32 connections", 204_706, 100, 32),
              new Work("2 KB, 1 connection", 2047, 2, 1))) {
        measure(box, work);
      }
    }
  }

  private static void measure(Sandbox box, Work work) throws IOException {
    Path body = box.write("body.json", Load.request(work.bytes(), work.messages(), ""));
    List<String> command =
        Bench.docket(
            "run",
            "-p",
            "policy.toml",
            "--upstream",
            "openai=" + Nginx.MOCK,
            "--",
            "sh",
            "-c",
            "echo $DOCKET_PROXY_URL; exec cat");
    List<Load> nginx = new ArrayList<>();
    List<Load> docket = new ArrayList<>();
    long calls;
    double peak;
    try (Running run = box.start(Sandbox.words("taskset", "-c", "1", command))) {
      String url = run.firstLine() + "openai" + PATH;
      calls = Load.measure(box, url, List.of(), body, work.connections(), WARM_SECONDS).calls();
      for (int round = 0; round < ROUNDS; round++) {
        nginx.add(
            Load.measure(box, Nginx.PROXY + PATH, List.of(), body, work.connections(), SECONDS));
        docket.add(Load.measure(box, url, List.of(), body, work.connections(), SECONDS));
      }
      peak = Bench.peakMib(run.process().toHandle());
      run.finish().expect(0);
    }
    calls += docket.stream().mapToLong(Load::calls).sum();
    Bench.run(box, Bench.docket("verify"));
    long billed =
        ReceiptFile.open(box.directory().latestReceipt())
            .summary()
            .get("totals")
            .get("usage_reported_calls")
            .longOr(0);
    if (billed < calls) {
      throw new IllegalStateException(
          calls + " calls were answered, and the receipt has " + billed);
    }
    double theirs = median(nginx, Load::perSecond);
    double ours = median(docket, Load::perSecond);
    Bench.row(
        "| %s | %,.0f | %,.0f | %.2f | %.0f | %.0f | %.0f |",
        work.name(),
        theirs,
        ours,
        ours / theirs,
        median(nginx, Load::medianMicros),
        median(docket, Load::medianMicros),
        peak);
  }

  private static double median(List<Load> loads, Function<Load, Double> figure) {
    return Bench.median(loads.stream().map(figure).toList());
  }
}
