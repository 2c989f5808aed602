package dev.docket.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SnapshotsIT extends FilesTest {

  /** Stands for the provider, which no call reaches under a cap of none. */
  @AutoClose
  private final ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  SnapshotsIT() throws IOException {}

  @Test
  void theBudgetCountsOnlyNewBytes() throws IOException {
    box.write("a", "x".repeat(1000));
    box.write("twin", "x".repeat(1000));
    assertThat(run("touch ran", "--snapshot", "--snapshot-max-bytes", 999).expect(43).err())
        .contains("needs 1,000 new bytes");
    assertThat(box.work.resolve("ran")).doesNotExist();
    run("true", "--snapshot", "--snapshot-max-bytes", 1000).expect(0);
    box.write("b", "12345");
    run("true", "--snapshot", "--snapshot-max-bytes", 5).expect(0);
    assertThat(box.verifiedReceipt().get("ops").get("snapshot").get("bytes_stored").longOr(0))
        .isEqualTo(5);
    for (Path blob : blobs()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(blob)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void keysAreNeverStoredAndWhatIsNotCoveredIsListed() throws IOException {
    box.docket("keygen", "mine.pem").expect(0);
    box.docket("keygen", "unused").expect(0);
    run("true", "--seal").expect(0);
    shell("cp ~/.docket/seal.key copied; truncate -s 9M big; mkfifo pipe");
    List<String> keys = List.of(read("mine.pem"), read("unused"), read("copied"));
    run("cp mine.pem stolen; echo 1 > big", "--snapshot", "--sign", "mine.pem").expect(0);
    assertThat(
            box.verifiedReceipt().get("ops").get("snapshot").get("not_covered").items().stream()
                .map(gap -> gap.get("path").text()))
        .containsExactly("big", "copied", "mine.pem", "pipe", "unused");
    Result restore = box.docket("restore", "--apply", "--force", "--diff", "--json").expect(1);
    assertThat(outcomes(restore)).isEqualTo(Map.of("big", "skipped", "stolen", "refused"));
    assertThat(restore.out()).doesNotContain("PRIVATE KEY");
    assertThat(blobs().stream().map(Sandbox::read)).isNotEmpty().doesNotContainAnyElementsOf(keys);
  }

  @Test
  void aSecretInANameStaysOutOfTheEvidence() throws IOException {
    box.write("sk-abcdefghijklmnop", "1");
    run("rm sk*", "--snapshot").expect(0);
    box.docket("restore", "--apply").expect(0);
    assertThat(read("sk-abcdefghijklmnop")).isEqualTo("1");
    assertThat(box.everythingStored()).doesNotContain("abcdefghijklmnop");
  }

  /** Starts a run that edits the tree, and crosses its cap when it is finished. */
  private Running breaching(String edits) throws IOException {
    box.environment.put("DOCKET_AGENT_CALLS", "1");
    String agent =
        Sandbox.command("script-agent").stream()
            .map(Lines::shellWord)
            .collect(Collectors.joining(" "));
    Running run =
        box.start(
            Sandbox.command(
                "run",
                "--rollback-on-breach",
                "--max-calls",
                0,
                "--upstream",
                "openai=http://127.0.0.1:" + unused.getLocalPort(),
                "--",
                "sh",
                "-c",
                edits + "; echo up; cat; exec " + agent));
    run.firstLine();
    return run;
  }

  @Test
  void aBreachRollsBackAndTheRollbackCanBeUndone() throws IOException {
    box.write("a", "1");
    Map<String, String> original = state();
    try (Running run = breaching("echo 2 > a; echo 3 > b; rm -r .docket")) {
      assertThat(run.finish().expect(42).err()).contains("2 paths put back");
    }
    assertThat(state()).isEqualTo(original);
    Json rollback = box.verifiedReceipt().get("ops").get("rollback");
    assertThat(box.events("x-docket.rollback-applied")).containsExactly(rollback);
    box.docket("restore", "--undo", rollback.get("record").text(), "--apply").expect(0);
    assertThat(read("a") + read("b")).isEqualTo("2\n3\n");
  }

  @Test
  void aRollbackOfNothingIsNotApplied() throws IOException {
    try (Running run = breaching("true")) {
      run.finish().expect(42);
    }
    assertThat(box.events("x-docket.rollback-refused").get(0).get("reason").text())
        .contains("nothing changed");
  }

  @Test
  void anOverlapRefusesTheRollbackAndARestoreNeedsForce() throws IOException {
    box.write("sub/a", "1");
    try (Running run = breaching("echo 2 > sub/a")) {
      run("true", "--cwd", "sub", "--docket-dir", temp.resolve("other")).expect(0);
      assertThat(run.finish().expect(42).err()).contains("refused: another run");
    }
    assertThat(box.docket("restore", "--apply").expect(1).out()).contains("another run");
    assertThat(read("sub/a")).isEqualTo("2\n");
    box.docket("restore", "--apply", "--force").expect(0);
    assertThat(read("sub/a")).isEqualTo("1");
  }

  @Test
  void gcRemovesOnlyOldSnapshotsThatAreNotInUse() throws IOException {
    shell("echo shared > a; echo first > b");
    run("echo second > b", "--snapshot").expect(0);
    shell(
        "cp .docket/latest.receipt.json .docket/receipts/first.json; touch -t 202001010000"
            + " ~/.docket/store/holds/*");
    run("rm a b", "--snapshot").expect(0);
    String evidence = box.everythingStored();
    List<Path> all = blobs();
    Path fresh = box.write("../home/.docket/index/" + "a".repeat(64), "");
    Path stale = box.write("../home/.docket/index/" + "b".repeat(64), "");
    Files.setLastModifiedTime(stale, FileTime.fromMillis(1000));
    assertThat(box.docket("gc", "--json").expect(0).json().get("expired").items()).hasSize(1);
    assertThat(blobs()).isEqualTo(all);
    assertThat(stale).exists();
    box.docket("gc", "--older-than", "7d", "--apply").expect(0);
    assertThat(stale).doesNotExist();
    assertThat(fresh).exists();
    assertThat(blobs().stream().map(Sandbox::read))
        .contains("shared\n", "second\n")
        .doesNotContain("first\n");
    assertThat(box.everythingStored()).isEqualTo(evidence);
    assertThat(box.docket("restore", ".docket/receipts/first.json").expect(1).err())
        .contains("docket gc");
    box.docket("restore", "--apply").expect(0);
    try (Running live =
        box.start(Sandbox.command("run", "--snapshot", "--", "sh", "-c", "rm a; echo up; cat"))) {
      live.firstLine();
      assertThat(
              box.docket("gc", "--older-than", "0", "--apply", "--json")
                  .json()
                  .get("kept")
                  .longOr(0))
          .isEqualTo(1);
      live.finish().expect(0);
    }
    box.docket("restore", "--apply").expect(0);
    assertThat(read("a")).isEqualTo("shared\n");
    box.docket("gc", "--older-than", "30").expect(2);
  }
}
