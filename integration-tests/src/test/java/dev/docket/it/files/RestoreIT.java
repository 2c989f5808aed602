package dev.docket.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class RestoreIT extends FilesTest {
  @Test
  void aDryRunWritesNothingAndItsDiffIsAPatch() throws IOException {
    shell("seq 20 > a; printf 'no end' > b; echo gone > c");
    Map<String, String> original = state();
    run("sed -i 's/^5$/five/' a; printf 'other\\tend\\r\\n' > b; rm c; echo new > d", "--snapshot")
        .expect(0);
    Map<String, String> edited = state();
    String plan = box.docket("restore", box.directory().latestReceipt(), "--diff").expect(0).out();
    assertThat(plan)
        .containsPattern("would restore +a")
        .containsPattern("would recreate +c")
        .containsPattern("would remove +d")
        .contains("-5\n+five\n");
    assertThat(state()).isEqualTo(edited);
    assertThat(box.directory().root().resolve("restores")).doesNotExist();
    Files.writeString(temp.resolve("diff"), plan);
    Needs.program("git");
    shell("git apply -R ../diff");
    assertThat(state()).isEqualTo(original);
  }

  @Test
  void aLaterEditIsRefusedAndSurvivesForce() throws IOException {
    box.write("a", "original");
    run("echo agent > a", "--snapshot").expect(0);
    box.write("a", "person\033[2J");
    assertThat(box.docket("restore", "--apply", "--diff").expect(1).out())
        .contains("REFUSED", "changed after the run")
        .doesNotContain("\033");
    Json forced = box.docket("restore", "--apply", "--force", "--json").expect(0).json();
    assertThat(read("a")).isEqualTo("original");
    Json record = JsonReader.parse(read(forced.get("record").text()));
    assertThat(record.get("format").text()).isEqualTo("docket/restore/v1");
    assertThat(record.get("force").isTrue()).isTrue();
    box.docket("restore", "--undo", forced.get("record").text(), "--apply").expect(0);
    assertThat(read("a")).isEqualTo("person\033[2J");
    assertThat(DocketDirectory.list(box.directory().root().resolve("restores"), ".json"))
        .hasSize(3);
    box.verifiedReceipt();
  }

  @Test
  void pathsLimitTheRestoreAndACopiedTreeMustBeNamed() throws IOException {
    shell("mkdir d; echo 1 > d/a; echo 1 > d/b; chmod 700 d");
    run("rm -r d; echo 1 > c", "--snapshot").expect(0);
    shell("cp -a . ../copy");
    Path receipt = box.directory().latestReceipt();
    assertThat(outcomes(box.docket("restore", receipt, "./d/a", "--apply", "--json").expect(0)))
        .containsOnlyKeys("d", "d/a");
    assertThat(box.docket("restore", receipt, "typo").expect(43).err())
        .contains("no change at typo");
    assertThat(
            box.docket("restore", "../copy/.docket/latest.receipt.json", "--apply")
                .expect(43)
                .err())
        .contains("--root");
    box.docket("restore", "../copy/.docket/latest.receipt.json", "--root", "../copy", "--apply")
        .expect(0);
    assertThat(temp.resolve("copy/d/b")).exists();
    assertThat(box.work.resolve("d/b")).doesNotExist();
  }

  @Test
  void aDamagedBlobManifestOrChainIsRefused() throws IOException {
    box.write("a", "original");
    run("echo agent > a", "--snapshot").expect(0);
    Files.writeString(
        blobs().stream()
            .filter(blob -> Sandbox.read(blob).equals("original"))
            .findAny()
            .orElseThrow(),
        "damaged!");
    assertThat(box.docket("restore", "--apply", "--force").expect(1).out())
        .contains("REFUSED", "damaged");
    Files.writeString(manifest(), "\n", StandardOpenOption.APPEND);
    assertThat(box.docket("restore", "--apply").expect(1).err()).contains("not the manifest");
    Files.writeString(
        box.ledger(), Sandbox.read(box.ledger()).replace("\"path\":\"a\"", "\"path\":\"b\""));
    assertThat(box.docket("restore", "--apply").expect(1).err()).contains("broken at event");
    assertThat(read("a")).isEqualTo("agent\n");
  }

  @Test
  void doctoredDocumentsWriteNothingOutsideTheTree() throws IOException {
    Path outside = Files.createDirectory(temp.resolve("outside"));
    shell(
        "for f in absolute dotted linked own suid; do echo 1 > $f; done; chmod 751 suid; ln -s"
            + " ../outside link");
    run("rm absolute dotted linked own suid", "--snapshot").expect(0);
    doctor(
        text ->
            text.replace("\"absolute\"", "\"" + outside + "/a\"")
                .replace("\"dotted\"", "\"x/../../outside/b\"")
                .replace("\"linked\"", "\"link/c\"")
                .replace("\"own\"", "\".docket/runs/d\"")
                .replace("\"0751\"", "\"4751\""));
    Result restore = box.docket("restore", "--apply", "--force", "--json").expect(1);
    assertThat(outcomes(restore).values()).hasSize(5).containsOnly("refused");
    assertThat(restore.out())
        .contains("is absolute", "out of the tree", "is a symlink", "own files", "setuid");
    doctor(
        text ->
            text.replace("\"link/c\"", "\"c\"").replace(box.work.toString(), outside.toString()));
    box.docket("restore", "--apply", "--force").expect(1);
    assertThat(box.work.resolve("c")).exists();
    assertThat(outside).isEmptyDirectory();
  }

  private Path manifest() {
    return DocketDirectory.list(box.directory().root().resolve("snapshots"), ".manifest").get(0);
  }

  /** Edits the manifest, ledger and receipt alike, and makes every digest fit again. */
  private void doctor(UnaryOperator<String> edit) throws IOException {
    Path ledger = box.ledger();
    String oldManifest = Sha256.hex(manifest());
    String oldLedger = Sha256.hex(ledger);
    String newManifest =
        Sha256.hex(Files.writeString(manifest(), edit.apply(Sandbox.read(manifest()))));
    List<Json> events =
        edit.apply(Sandbox.read(ledger))
            .replace(oldManifest, newManifest)
            .lines()
            .map(JsonReader::parse)
            .toList();
    record Forged(String type, JsonObject data) implements Event {}
    Files.delete(ledger);
    try (LedgerWriter writer = LedgerWriter.create(ledger, () -> {}, Clock.systemUTC())) {
      events.forEach(
          event ->
              writer.append(new Forged(event.get("type").text(), (JsonObject) event.get("data"))));
    }
    Path receipt = box.directory().latestReceipt();
    Files.writeString(
        receipt, edit.apply(Sandbox.read(receipt)).replace(oldLedger, Sha256.hex(ledger)));
  }

  @Test
  void aKilledRestoreFinishesWhenRunAgainAndLosesNothing() throws IOException {
    shell("for i in $(seq 1000 1999); do echo old $i > $i; done; echo file > z");
    Map<String, String> original = state();
    run("for i in 1*; do echo new $i > $i; done; rm z; mkdir z; echo in > z/in", "--snapshot")
        .expect(0);
    Map<String, String> edited = state();
    try (Running restore = box.start(Sandbox.command("restore", "--apply"))) {
      Await.until("the first file", () -> read("1000").startsWith("old"));
      restore.kill();
    }
    box.docket("restore", "--apply").expect(0);
    assertThat(state()).isEqualTo(original);
    List<Path> records = DocketDirectory.list(box.directory().root().resolve("restores"), ".json");
    box.docket("restore", "--undo", records.get(0), "--apply").expect(0);
    assertThat(state()).isEqualTo(edited);
  }

  @Test
  void aRecoveredRunIsRestoredFromItsManifestWithForce() throws IOException {
    shell("echo 1 > a; echo 1 > same");
    try (Running run =
        box.start(
            Sandbox.command(
                "run", "--snapshot", "--", "sh", "-c", "echo 2 > a; echo 3 > new; echo up; cat"))) {
      run.firstLine();
    }
    box.docket("recover").expect(0);
    Path receipt = DocketDirectory.list(box.directory().receipts(), ".json").get(0);
    assertThat(box.docket("restore", receipt, "--apply").expect(1).out())
        .contains("not read after the run", "(new files)");
    assertThat(outcomes(box.docket("restore", receipt, "--apply", "--force", "--json").expect(0)))
        .isEqualTo(Map.of("a", "restored"));
    assertThat(read("a") + read("new")).isEqualTo("1\n3\n");
  }

  @Test
  void aRunWithoutASnapshotSaysSo() throws IOException {
    run("echo 1 > a").expect(0);
    assertThat(box.docket("restore").expect(43).err()).contains("took no snapshot");
  }
}
