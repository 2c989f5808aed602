package dev.docket.it.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.mcp.Mcp;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What users stored with each release opens whole. */
class ReleasedIT extends SandboxTest {
  static List<Path> releases() throws IOException {
    try (Stream<Path> all =
        Files.list(Needs.ROOT.resolve("integration-tests/src/test/resources/released"))) {
      return all.filter(Files::isDirectory).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everythingThatItStoredOpens(Path release) throws IOException {
    try (Stream<Path> files = Files.walk(release)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, box.work.resolve(release.relativize(file)));
      }
    }
    // Git keeps no modes.
    for (String key : List.of("home/seal.key", "signing.key")) {
      Files.setPosixFilePermissions(
          box.work.resolve(key), PosixFilePermissions.fromString("rw-------"));
    }
    box.environment.put("DOCKET_HOME", box.work.resolve("home").toString());
    List<String> signer =
        List.of("--public-key", Sandbox.read(box.work.resolve("public.hex")).strip());
    List<String> keys = Sandbox.words(signer, "--seal-key", release.resolve("home/seal.key"));

    theSnapshotUndoesItsRun(keys);
    theRotatedRunAddsUp(signer);
    thePinStillTellsAChange();
    thePoolKeepsItsTermsAndSpend();

    box.docket("run", "--pool", "team", "--seal", "--sign", "signing.key", "--", "true").expect(0);
    box.docket("verify", keys).expect(0);
  }

  private List<Path> receipts(String folder) {
    return DocketDirectory.list(
        box.work.resolve(folder + "/receipts"), DocketDirectory.RECEIPT_SUFFIX);
  }

  private void theSnapshotUndoesItsRun(List<String> keys) throws IOException {
    Path receipt = receipts("snapshot").get(0);
    box.docket("verify", receipt, keys).expect(0);
    box.docket("restore", receipt, "--root", "tree", "--apply").expect(0);
    assertThat(box.work.resolve("tree/changed.txt")).hasContent("as it was");
    assertThat(Sandbox.read(box.work.resolve("tree/removed.txt"))).isEqualTo("wörds\n");
    assertThat(box.work.resolve("tree/added.txt")).doesNotExist();
  }

  private void theRotatedRunAddsUp(List<String> signer) throws IOException {
    assertThat(box.docket("verify", "rotated/receipts", signer).expect(0).out())
        .contains("3 verified, 0 not verified");
    Path last =
        receipts("rotated").stream()
            .filter(file -> !Series.of(JsonReader.parse(Sandbox.read(file))).continues())
            .findFirst()
            .orElseThrow();
    assertThat(box.docket("report", last).expect(0).out())
        .contains("$0.011000, 2 calls and 2,400 tokens in 3 segments");
  }

  private void thePinStillTellsAChange() throws IOException {
    box.write(
        "tools.json",
        LiveRun.json(
            "{'jsonrpc':'2.0','id':1,'result':{'tools':[{'name':'look','description':'Changed.','inputSchema':{'type':'object'}}]}}\n"));
    Running wrapper =
        box.start(
            Sandbox.command(
                "mcp", "--name", "sample", "--", "sh", "-c", "read -r request; cat tools.json"));
    wrapper
        .process()
        .getOutputStream()
        .write((Mcp.request(1, "tools/list", "{}") + "\n").getBytes(UTF_8));
    wrapper.finish().expect(0);
    assertThat(box.docket("mcp", "trust", "sample", "--dry-run").out())
        .contains("As first seen.", "Changed.");
  }

  private void thePoolKeepsItsTermsAndSpend() throws IOException {
    // Spend counts only in its own period, so the copy's day becomes today.
    Path file = box.work.resolve("home/pools/team.json");
    Files.writeString(
        file,
        Sandbox.read(file)
            .replaceAll("\\d{4}-\\d\\d-\\d\\d", LocalDate.now(ZoneOffset.UTC).toString()));
    Json pool = box.docket("pool", "team", "--json").expect(0).json();
    assertThat(Stream.of("max_usd", "period", "spent_usd").map(member -> pool.get(member).text()))
        .containsExactly("12.50", "month", "0.011000");
  }
}
