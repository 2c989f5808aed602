package dev.docket.it.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.SigningKey;
import dev.docket.supervisor.process.Executables;
import dev.docket.verify.Bundled;
import dev.docket.verify.conformance.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyCommandIT extends SandboxTest {
  private static final Path PLAIN = Vectors.FOLDER.resolve("accept-plain.json");
  private static final Path PLAIN_LEDGER = Vectors.FOLDER.resolve("ledgers/plain.jsonl");

  @BeforeEach
  void findNode() {
    Path node = Executables.find("node", box.work, System.getenv());
    box.environment.merge("PATH", node == null ? "" : ":" + node.getParent(), String::concat);
  }

  private static List<String> impl(String name) {
    if (name.equals("node")) {
      Needs.program("node");
    }
    return List.of("--impl", name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void eachVerifierPassesOurCorpusAndEmitsExactlyTheRegistrysIds(String impl) throws IOException {
    assertThat(box.docket("conformance", impl(impl)).expect(0).out())
        .startsWith(Vector.under(Vectors.FOLDER).size() + " correct, 0 wrong-ok");
    assertThat(box.docket("conformance", impl(impl), "--capabilities").expect(0).out().lines())
        .hasSize(Bundled.registry().size() - 1)
        .allMatch(line -> line.startsWith("emitted"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void eachVerifierPassesThePublicCorpus(String impl) throws IOException {
    assertThat(
            box.docket("conformance", impl(impl), "--corpus", Needs.shared("conformance"))
                .expect(0)
                .out())
        .startsWith("44 correct");
  }

  @Test
  void theWaysOfBeingWrongAreKeptApart() throws IOException {
    String report = "echo '{\"checks\":[{\"name\":\"totals\",\"status\":\"%s\"}]}'; exit %d";
    box.write("lazy.sh", report.formatted("pass", 0));
    box.write("blunt.sh", report.formatted("fail", 1));
    assertThat(
            box.docket("conformance", "--cmd", "sh lazy.sh {file}{ledger_flag}", "--allow-gaps")
                .expect(1)
                .out())
        .contains("wrong-ok      totals--totals-cost-usd", "not-judged    head--");
    assertThat(box.docket("conformance", "--cmd", "sh 'blunt.sh' {file}").expect(1).out())
        .contains("wrong-check   head--", "wrong-refusal accept-plain", "\n1 correct");
    box.write("gap/r.json", "{}");
    box.write("gap/r.expected.json", "{\"vector\":\"r.json\",\"check\":\"head\"}");
    box.docket("conformance", "--cmd", "sh lazy.sh {file}", "--corpus", "gap").expect(1);
    box.docket("conformance", "--cmd", "sh lazy.sh {file}", "--corpus", "gap", "--allow-gaps")
        .expect(0);
    assertThat(box.docket("conformance", "--list").expect(0).out()).contains("x-rows");
  }

  @Test
  void theCommittedVectorsAreWhatTheirGeneratorWrites() throws IOException {
    Vectors.write(box.work, box.home);
    try (Stream<Path> files = Files.walk(box.work)) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSizeGreaterThan(100)
          .allSatisfy(
              file ->
                  assertThat(Vectors.FOLDER.resolve(box.work.relativize(file)))
                      .hasSameBinaryContentAs(file));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void whatEachReleaseWroteStillVerifies(String impl) throws IOException {
    List<Path> receipts =
        DocketDirectory.list(
            Needs.ROOT.resolve("integration-tests/src/test/resources/released"),
            DocketDirectory.RECEIPT_SUFFIX);
    assertThat(receipts).isNotEmpty();
    for (Path receipt : receipts) {
      assertThat(box.docket("verify", impl(impl), receipt).expect(0).out())
          .containsPattern("PASS +x-summaries")
          .containsPattern("PASS +signature");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void keysAreMadeUsedAndRequired(String impl) throws IOException {
    String key =
        box.docket("keygen").expect(0).out().replaceFirst("(?s).*public key +(\\w+).*", "$1");
    box.docket("keygen").expect(43);
    Path seal = box.home.resolve(".docket/seal.key");
    box.docket("run", "--seal", "--sign", SigningKey.USUAL_NAME, "--", "true").expect(0);
    assertThat(Files.getPosixFilePermissions(seal))
        .isEqualTo(Files.getPosixFilePermissions(box.work.resolve(SigningKey.USUAL_NAME)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(
            box.docket(
                    "verify",
                    impl(impl),
                    "--seal-key",
                    seal,
                    "--public-key",
                    key.toUpperCase(Locale.ROOT))
                .expect(0)
                .out())
        .containsPattern("PASS +seal")
        .doesNotContain("unidentified");
    assertThat(box.docket("verify", impl(impl)).expect(0).out()).contains("unidentified");

    box.docket("run", "--", "true").expect(0);
    assertThat(box.docket("verify", impl(impl)).expect(0).out())
        .contains("rewritten both", "not compared");
    box.docket("verify", impl(impl), "--public-key", key).expect(1);
    box.docket("verify", impl(impl), "--seal-key", Sandbox.read(seal).strip()).expect(1);
    box.docket("verify", impl(impl), "--seal-key", "00".repeat(32)).expect(2);
  }

  @Test
  void anUnsafeKeyFileStopsTheRunBeforeItStarts() throws IOException {
    Path seal = box.write("../home/.docket/seal.key", Vectors.SEAL_KEY);
    Files.setPosixFilePermissions(seal, PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(box.docket("run", "--seal", "--", "true").expect(43).err()).contains("chmod 600");
    assertThat(box.docket("run", "--sign", seal, "--", "true").expect(43).err())
        .contains("not an unencrypted Ed25519")
        .doesNotContain(Vectors.SEAL_KEY);
    assertThat(box.work).isEmptyDirectory();
  }

  @Test
  void cheapenedRatesAreShownAndFailAgainstATrustedTable() throws IOException {
    box.write(
        "cheap.json",
        LiveRun.json("{'families':[{'pattern':'gpt-5.4','input':'0.25','output':'15'}]}"));
    box.write("list.json", box.docket("prices", "--json").out());
    try (StubServer provider = StubServer.chat()) {
      box.docket("run", provider.as("openai"), "--", Sandbox.command("script-agent")).expect(0);
      assertThat(box.docket("verify", "--prices", "list.json").expect(0).out())
          .contains("PASS  x-price-source");
      box.docket(
              "run",
              "--prices",
              "cheap.json",
              provider.as("openai"),
              "--",
              Sandbox.command("script-agent"))
          .expect(0);
    }
    assertThat(box.docket("verify").expect(0).out())
        .contains("SKIP  x-price-source", "gpt-5.4 input is 0.25 here and 2.5 there");
    assertThat(box.docket("verify", "--prices", "list.json").expect(1).out())
        .contains("FAIL  x-price-source");
    box.docket("verify", "--prices", "cheap.json").expect(0);
  }

  @Test
  void aFolderIsVerifiedReceiptByReceipt() throws IOException {
    box.docket("verify", ".").expect(2);
    box.docket("run", "--", "true").expect(0);
    box.docket("run", "--", "true").expect(0);
    assertThat(box.docket("verify", ".docket").expect(0).out())
        .endsWith("2 verified, 0 not verified\n")
        .doesNotContain("no ledger");
    box.write(".docket/receipts/torn.receipt.json", "{");
    Files.writeString(
        box.directory().latestReceipt(),
        Sandbox.read(box.directory().latestReceipt())
            .replace("\"exit_code\": 0", "\"exit_code\": 1"));
    assertThat(box.docket("verify", ".").expect(1).out())
        .contains("x-session")
        .endsWith("2 verified, 2 not verified\n");
    assertThat(box.docket("verify", ".", "--json").json().get("receipts").items()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void convertedLineEndsAreNamedAndTextCannotReachTheTerminal(String impl) throws IOException {
    assertThat(
            box.docket(
                    "verify",
                    impl(impl),
                    PLAIN,
                    "--ledger",
                    box.write("crlf.jsonl", Sandbox.read(PLAIN_LEDGER).replace("\n", "\r\n")))
                .expect(1)
                .out())
        .contains("line ends");
    Json hostile =
        Forgery.set(
            Forgery.set(
                JsonReader.parse(Sandbox.read(PLAIN)),
                "docket_number",
                Json.of("\033[2J\nVERIFIED\u009b")),
            "appendix.usage.0.model",
            Json.of("\033]0;x\007"));
    Result result =
        box.docket(
                "verify",
                impl(impl),
                box.write("hostile.json", hostile.toString()),
                "--ledger",
                PLAIN_LEDGER)
            .expect(1);
    assertThat(result.out()).doesNotContain("\033", "\u009b", "\007", "\nVERIFIED");
  }

  @Test
  void whatIsOverALimitIsRefusedInASmallHeap() throws IOException {
    String event = "{\"seq\":0,\"ts\":\"\",\"type\":\"\",\"prev\":\"\",\"data\":%s}\n";
    List<String> receipts =
        List.of(
            "{\"a\":[" + "{},".repeat(20_000_000) + "0]}",
            "{\"a\":\"" + "é".repeat(40_000_000) + "\"}",
            "[".repeat(1_000_000),
            "{\"a\":" + "9".repeat(1_000_000) + "}");
    List<String> ledgers =
        List.of(
            event.formatted("\"" + "x".repeat(20 << 20) + "\""),
            event.formatted("[" + "[],".repeat(4_000_000) + "0]"));
    for (String text : Stream.concat(receipts.stream(), ledgers.stream()).toList()) {
      List<Object> files =
          receipts.contains(text)
              ? List.of(box.write("big", text))
              : List.of(PLAIN, "--ledger", box.write("big", text));
      Result result =
          box.start(Sandbox.words(Sandbox.JAVA, "-Xmx256m", "-jar", Sandbox.JAR, "verify", files))
              .finish()
              .expect(1);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).hasLineCount(1).hasSizeLessThan(500).doesNotContain("fit in memory");
    }
  }
}
