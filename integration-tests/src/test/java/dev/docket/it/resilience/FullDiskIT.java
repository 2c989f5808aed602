package dev.docket.it.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Runs that record on a small file system of their own, which really fills up. */
class FullDiskIT extends SandboxTest {
  private LiveRun onSmallDisk(StubServer provider) throws IOException {
    Files.createDirectory(temp.resolve("small"));
    box.write("p.toml", "[resilience]\nmin_free_bytes = 500000\n");
    List<String> mounted =
        Sandbox.words(
            Needs.program("unshare"),
            "--mount",
            "--map-root-user",
            "sh",
            "-c",
            "mount -t tmpfs -o size=2m tmpfs ../small && \"$@\"; code=$?; cp -r ../small/.docket .;"
                + " exit $code",
            "-");
    List<String> run =
        Sandbox.command(
            "run",
            "-p",
            "p.toml",
            provider.as("openai"),
            "--docket-dir",
            "../small/.docket",
            "--",
            "sh",
            "-c",
            "echo $DOCKET_PROXY_URL; exec cat");
    return new LiveRun(box.start(Sandbox.words(mounted, run)));
  }

  /** A file on that file system, as seen from outside its namespace. */
  private Path ballast(LiveRun run) {
    return Path.of(
        "/proc/" + run.supervisor.process().pid() + "/root" + temp.resolve("small/ballast"));
  }

  private static int readiness(LiveRun run) {
    return run.send(HttpRequest.newBuilder(run.url.resolve("/docket/readyz"))).join().statusCode();
  }

  /**
   * Fills the disk and calls until the ledger's last page is full too; gives the call that is
   * stuck.
   */
  private CompletableFuture<HttpResponse<String>> jam(LiveRun run) {
    assertThatThrownBy(() -> Files.write(ballast(run), new byte[4 << 20]))
        .hasMessageContaining("No space");
    while (true) {
      CompletableFuture<HttpResponse<String>> call =
          run.send(run.request(LiveRun.CHAT, LiveRun.chat("")));
      Await.until(
          "an answer or a jam",
          () ->
              call.isDone()
                  || run.send(HttpRequest.newBuilder(run.url.resolve("/docket/metrics")))
                      .join()
                      .body()
                      .contains("degraded 1\n"));
      if (!call.isDone()) {
        return call;
      }
    }
  }

  @Test
  void readinessTurnsRedFirstNoCallGoesUnrecordedAndTheRunRecovers() throws Exception {
    try (StubServer provider = StubServer.chat();
        LiveRun run = onSmallDisk(provider)) {
      assertThat(readiness(run)).isEqualTo(200);
      Files.write(ballast(run), new byte[1_700_000]);
      assertThat(readiness(run)).isEqualTo(503);
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);

      CompletableFuture<HttpResponse<String>> stuck = jam(run);
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).headers().firstValue("x-docket-refusal"))
          .contains("evidence");
      String written =
          Sandbox.read(
              DocketDirectory.list(ballast(run).resolveSibling(".docket/runs"), ".jsonl").get(0));
      assertThat(written.split("\"type\":\"model.request\"}\n", -1).length - 1)
          .isGreaterThanOrEqualTo(provider.requests.size());

      Files.delete(ballast(run));
      assertThat(stuck.join().statusCode()).isEqualTo(200);
      assertThat(readiness(run)).isEqualTo(200);
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
      run.finish().expect(0);
      Json receipt = box.verifiedReceipt();
      assertThat(receipt.get("totals").get("usage_reported_calls").longOr(0))
          .isEqualTo(provider.requests.size());
      assertThat(receipt.get("evidence").get("write_failures").longOr(0)).isEqualTo(1);
    }
  }

  @Test
  void aRunThatEndsWhileTheDiskIsFullKeepsItsRecordElsewhere() throws Exception {
    try (StubServer provider = StubServer.chat();
        LiveRun run = onSmallDisk(provider)) {
      assertThat(jam(run)).isNotDone();
      assertThat(run.finish().expect(0).err()).contains("was moved", box.home.toString());
      Path receipt =
          DocketDirectory.list(new DocketDirectory(box.home.resolve(".docket")).receipts(), ".json")
              .get(0);
      box.docket("verify", receipt).expect(0);
      assertThat(ReceiptFile.summaryOf(receipt).get("totals").get("calls").longOr(0))
          .isEqualTo(provider.requests.size());
    }
  }
}
