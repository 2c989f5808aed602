package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceIT extends SandboxTest {
  @Test
  void recoveryKeepsAnsweredCallsEstimatesTheRestAndSetsATornLineAside() throws Exception {
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  if (request.text().contains("slow")) {
                    wire.stall();
                  }
                  wire.json(200, StubServer.chatAnswer(1000, 200));
                });
        LiveRun run = box.live(provider.as("openai"))) {
      String slow = LiveRun.chat("'user':'slow'");
      try (Socket pending = run.open(LiveRun.CHAT, slow.length(), slow)) {
        Await.until("the slow call", () -> provider.requests.size() == 1);
        assertThat(box.docket("recover").expect(0).out()).contains("still going");
        IntStream.range(0, 3).forEach(i -> run.post(LiveRun.CHAT, LiveRun.chat("")));
        run.supervisor.kill();
        assertThat(pending.getInputStream().read()).isNegative();
      }
    }
    Files.writeString(box.ledger(), "{\"data\":{\"half", StandardOpenOption.APPEND);
    assertThat(box.docket("recover").expect(0).out())
        .contains("recovered", "in flight", "its hold was $");
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("usage_reported_calls").longOr(0)).isEqualTo(3);
    assertThat(receipt.get("totals").get("usage_estimated_calls").longOr(0)).isEqualTo(1);
    assertThat(Sandbox.disclosed(receipt)).containsExactly("torn-line", "call-in-flight");
    assertThat(Path.of(box.ledger() + ".torn")).hasContent("{\"data\":{\"half");
    assertThat(box.docket("verify").out().lines().findFirst().orElseThrow()).contains("recovered");
    assertThat(box.docket("recover").expect(0).out()).contains("Nothing to recover");
  }

  @Test
  void recoveryRefusesAnEditedLedger() throws Exception {
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      run.post(LiveRun.CHAT, LiveRun.chat(""));
    }
    Files.writeString(box.ledger(), Sandbox.read(box.ledger()).replace("0.005500", "0.000001"));
    assertThat(box.docket("recover").expect(1).err()).contains("was altered", "event #");
    assertThat(box.directory().latestReceipt()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rm -rf .docket|ledger-deleted",
        "sed -i s/0.005500/0.000001/g .docket/runs/*.jsonl|ledger-altered",
        "f=$(ls .docket/runs/*.jsonl); sed s/0.005500/0.000001/g $f > copy; cat copy 1<>"
            + " $f|ledger-altered",
        "truncate -s 100 .docket/runs/*.jsonl|ledger-altered"
      })
  void whateverTheAgentDoesToTheLedgerTheTrueOneIsReceipted(String attack, String disclosure)
      throws Exception {
    try (StubServer provider = StubServer.chat()) {
      box.docket(
              "run",
              provider.as("openai"),
              "--",
              "sh",
              "-c",
              "\"$@\"; " + attack + "; \"$@\"",
              "-",
              Sandbox.command("script-agent"))
          .expect(0);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("cost_usd").text()).isEqualTo("0.066000");
    assertThat(Sandbox.disclosed(receipt)).contains(disclosure);
    assertThat(box.directory().root().resolve(".gitignore")).exists();
    for (Path altered : DocketDirectory.list(box.directory().runs(), ".altered")) {
      box.docket("verify", "--ledger", altered).expect(1);
    }
  }

  @Test
  void itsFilesArePrivateAndTheUsersAreLeftAlone() throws Exception {
    Path ignore = box.write(".docket/.gitignore", "mine\n");
    Files.setPosixFilePermissions(ignore.getParent(), PosixFilePermissions.fromString("rwxr-xr-x"));
    box.docket("run", "--", "true").expect(0);
    assertThat(ignore).hasContent("mine");
    assertThat(mode(ignore.getParent())).isEqualTo("rwxr-xr-x");
    assertThat(mode(box.directory().runs())).isEqualTo("rwx------");
    assertThat(List.of(box.ledger(), box.directory().latestReceipt()))
        .allMatch(file -> mode(file).equals("rw-------"));
  }

  @Test
  void gitSeesNothingOfARunButStillSeesTheUsersPolicy() throws Exception {
    Path git = Needs.program("git");
    box.write(".docket/ci.toml", "");
    box.start(Sandbox.words(git, "init", "-q")).finish().expect(0);
    box.docket("run", "--", "true").expect(0);
    box.docket("run", "--docket-dir", "elsewhere", "--", "true").expect(0);
    assertThat(box.start(Sandbox.words(git, "status", "--porcelain", "-uall")).finish().out())
        .isEqualTo("?? .docket/ci.toml\n");
  }

  @Test
  void startingARunClearsLatest() throws Exception {
    box.docket("run", "--", "true").expect(0);
    box.docket(
            "run",
            "--",
            "sh",
            "-c",
            "test ! -e .docket/latest && test ! -e .docket/latest.receipt.json")
        .expect(0);
    assertThat(box.directory().root().resolve("latest"))
        .hasContent(box.verifiedReceipt().get("docket_number").text());
    box.docket("run", "-p", "missing.toml", "--", "true").expect(43);
    box.docket("verify").expect(2);
  }

  @Test
  void secretsReachNoFileAndPromptsOnlyWhenAskedFor() throws Exception {
    box.environment.put("MY_SERVICE_TOKEN", "from-the-environment");
    try (StubServer provider =
            new StubServer(
                (request, wire) -> wire.json(401, "{\"error\":\"bad key from-a-header\"}"));
        LiveRun run =
            new LiveRun(
                box.start(
                    Sandbox.command(
                        "run",
                        "--record-bodies",
                        "--label",
                        "sk-ant-from-the-label",
                        "--upstream",
                        "gemini=" + provider.url().replace("//", "//me:from-the-url@"),
                        "--",
                        "sh",
                        "-c",
                        "echo $DOCKET_PROXY_URL; exec cat",
                        "--api-key",
                        "from-a-flag",
                        "PASSWORD=from-a-pair",
                        "postgres://u:from-a-dsn@db/x")))) {
      String token = run.url.getPath().replace("/", "");
      String prompt = "A stored prompt: from-the-environment from-a-header from-a-query " + token;
      run.send(
              run.request(
                      "gemini/v1/models/m:generateContent?key=from-a-query",
                      "{\"text\":\"" + prompt + "\"}")
                  .header("x-goog-api-key", "from-a-header"))
          .join();
      run.post("docket/note", "{\"message\":\"" + prompt + "\",\"password\":\"from-a-member\"}");
      assertThat(run.finish().expect(0).err() + box.everythingStored())
          .contains("A stored prompt")
          .doesNotContain("from-", token);
    }
    box.verifiedReceipt();
  }

  private static String mode(Path file) {
    try {
      return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
