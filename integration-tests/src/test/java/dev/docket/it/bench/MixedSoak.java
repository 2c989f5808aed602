package dev.docket.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.supervisor.drill.Audit;
import dev.docket.supervisor.drill.FakeUpstream;
import dev.docket.supervisor.drill.Finding;
import dev.docket.supervisor.drill.LoadDriver;
import java.io.File;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A million calls with mixed faults, after which every count must agree and nothing may be left
 * over.
 */
public final class MixedSoak {
  private static final int CALLS = 1_000_000;
  private static final String FAULTS =
      "delay=5ms:0.002,status=503:0.005,drop:0.002,reset:0.002,truncate:0.002,corrupt:0.002,slow=10ms:0.002";

  private MixedSoak() {}

  public static void main(String[] args) throws Exception {
    Sandbox box = Bench.sandbox();
    box.write(
        "policy.toml",
        "[caps]\nmax_usd = 1000000\n[resilience]\nmax_ledger_bytes = 100000000000\n");
    box.environment.put(
        "JDK_JAVA_OPTIONS", "-Ddev.docket.shaded.io.netty.leakDetection.level=simple");
    try (FakeUpstream provider = FakeUpstream.onLoopback(1000, 200);
        LiveRun run =
            new LiveRun(
                box.start(
                    Bench.docket(
                        "run",
                        "-p",
                        "policy.toml",
                        "--upstream",
                        "openai=" + provider.url(),
                        "--faults",
                        FAULTS,
                        "--seed",
                        "1",
                        "--",
                        "sh",
                        "-c",
                        "echo $DOCKET_PROXY_URL; exec cat")))) {
      Json client =
          new LoadDriver(
                  CALLS, 32, Duration.ofMinutes(20), null, LiveRun.CHAT, Duration.ofMinutes(1))
              .run(Map.of("DOCKET_PROXY_URL", run.url.toString()))
              .toJson();
      ProcessHandle supervisor = run.supervisor.process().toHandle();
      Await.until(
          "the sockets to close",
          () -> new File("/proc/" + supervisor.pid() + "/fd").list().length < 60);
      String metrics =
          run.send(HttpRequest.newBuilder(run.url.resolve("/docket/metrics"))).join().body();
      assertThat(metrics)
          .contains("unsettled 0\n", "request_bytes 0\n")
          .containsPattern("held_usd 0\\.?0*\n");
      double serving = Bench.peakMib(supervisor);
      run.supervisor.process().getOutputStream().close();
      double peak = Bench.peakUntilExit(supervisor);
      assertThat(run.supervisor.await().expect(0).err()).doesNotContain("LEAK");
      List<Finding> audit = Audit.of(box.directory().latestReceipt(), client, provider.calls());
      audit.forEach(finding -> Bench.row("- %s", finding));
      assertThat(audit).allMatch(Finding::held);
      assertThat(client.get("attempts").longOr(0)).isEqualTo(CALLS);
      Bench.row(
          "- peak resident memory: %.0f MiB while serving, %.0f MiB with the receipt written",
          serving, peak);
    }
    System.exit(0);
  }
}
