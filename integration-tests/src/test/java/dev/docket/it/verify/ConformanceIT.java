package dev.docket.it.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.merkle.MerkleTree;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The format's public vectors, against the packaged jar. */
class ConformanceIT extends SandboxTest {
  @TestFactory
  Stream<DynamicTest> everyCaseHasItsExpectedOutcome() {
    Path folder = Needs.shared("conformance/invalid");
    List<Path> cases = DocketDirectory.list(folder, ".expected.json");
    assertThat(cases).hasSize(42);
    return cases.stream()
        .map(
            file ->
                DynamicTest.dynamicTest(
                    file.getFileName().toString(), () -> check(folder, load(file))));
  }

  private void check(Path folder, Json expected) throws IOException {
    Path receipt =
        Files.copy(
            folder.resolve(expected.get("vector").text()),
            box.work.resolve("receipt.json"),
            StandardCopyOption.REPLACE_EXISTING);
    List<Object> ledger =
        expected.get("ledger").isNothing()
            ? List.of()
            : List.of("--ledger", folder.resolve(expected.get("ledger").text()));
    Result result =
        box.docket("verify", receipt, "--json", ledger)
            .expect(expected.get("accept").isTrue() ? 0 : 1);
    Json refusal = expected.get("reject").or(expected.get("ledger_reject"));
    if (refusal.isNothing()) {
      assertThat(
              result.json().get("failures").items().stream()
                  .findFirst()
                  .map(failure -> failure.get("name"))
                  .orElse(Json.NULL))
          .isEqualTo(expected.get("check"));
    } else {
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).isNotEmpty();
      refusal
          .get("reason_any_of")
          .items()
          .forEach(word -> assertThat(result.err()).containsIgnoringCase(word.text()));
    }
  }

  @ParameterizedTest
  @CsvSource({"receipt,invalid/base.ledger.jsonl", "cache,cache.ledger.jsonl"})
  void validReceiptsVerifyAndHaveTheirPublishedDigests(String name, String ledger)
      throws IOException {
    Path folder = Needs.shared("conformance");
    Path receipt = Files.copy(folder.resolve(name + ".json"), box.work.resolve("receipt.json"));
    box.docket("verify", receipt).expect(0);
    box.docket("verify", receipt, "--ledger", folder.resolve(ledger)).expect(0);
    assertThat(Canonical.digest(((JsonObject) load(receipt)).without("seal", "signature")))
        .isEqualTo(load(folder.resolve(name + "-digest.json")).get("receipt_core_sha256").text());
  }

  @Test
  void theCanonicalFormMatches() {
    assertThat(load(Needs.shared("conformance/canonical.json")).get("cases").items())
        .isNotEmpty()
        .allSatisfy(
            each -> {
              assertThat(new String(Canonical.of(each.get("input")), UTF_8))
                  .isEqualTo(each.get("canonical").text());
              assertThat(Canonical.digest(each.get("input"))).isEqualTo(each.get("sha256").text());
            });
  }

  @Test
  void theTreeMatches() {
    Json vector = load(Needs.shared("conformance/merkle.json"));
    MerkleTree tree = new MerkleTree(100);
    assertThat(tree.root()).isEqualTo(vector.get("empty_tree_root").text());
    vector.get("leaves").items().forEach(leaf -> tree.add(HexFormat.of().parseHex(leaf.text())));
    assertThat(tree.root()).isEqualTo(vector.get("root").text());
    assertThat(vector.get("proofs").items())
        .isNotEmpty()
        .allSatisfy(
            proof ->
                assertThat(tree.prove((int) proof.get("index").longOr(0)).toJson())
                    .isEqualTo(proof.get("path")));
  }

  @Test
  void theChainMatches() throws IOException {
    Json vector = load(Needs.shared("conformance/ledger.json"));
    List<String> hashes = new ArrayList<>();
    LedgerFacts facts =
        LedgerReader.read(
            Needs.shared("conformance/invalid/base.ledger.jsonl"),
            event -> hashes.add(event.hash()));
    assertThat(hashes)
        .isEqualTo(
            vector.get("events").items().stream().map(event -> event.get("hash").text()).toList());
    assertThat(List.of(facts.head(), facts.tree().root(), facts.fileSha256()))
        .isEqualTo(
            Stream.of("head", "merkle_root", "file_sha256")
                .map(name -> vector.get(name).text())
                .toList());
  }

  @Test
  void aKnownSealAndSignatureVerify() throws IOException {
    String key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
    String signer = "03a107bff3ce10be1d70dd18e74bc09967e4d6309ba50d5f1ddc8664125531b8";
    JsonObject receipt =
        ((JsonObject) load(Needs.shared("conformance/receipt.json")))
            .put(
                "seal",
                Json.object()
                    .put("alg", "hmac-sha256")
                    .put("key_id", "630dcd2966c43366")
                    .put(
                        "value",
                        "c1a992bd67318f30eb2ae04592f953380bed348f88e1d2c5d7ccdcec55a891ad"))
            .put(
                "signature",
                Json.object()
                    .put("alg", "ed25519")
                    .put("public_key", signer)
                    .put(
                        "value",
                        "e92be0175ed9fa971bc2e7417bc7f50f0df0d0126ef38dde82cdc9d6c88886da90cb1ef9a8e0286a8edd916064e6f0702a5d5558a8d059bc8f1cc6b085a0e807"));
    assertThat(
            box.docket(
                    "verify",
                    box.write("r.json", receipt.toString()),
                    "--seal-key",
                    key,
                    "--public-key",
                    signer)
                .expect(0)
                .out())
        .contains("PASS  seal", "PASS  signature");
    assertThat(
            box.docket(
                    "verify",
                    box.write("r.json", receipt.put("label", "x").toString()),
                    "--seal-key",
                    key)
                .expect(1)
                .out())
        .contains("FAIL  seal", "FAIL  signature");
  }

  private static Json load(Path file) {
    return JsonReader.parse(Sandbox.read(file));
  }
}
