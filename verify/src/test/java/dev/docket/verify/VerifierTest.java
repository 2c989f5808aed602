package dev.docket.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each check says by itself, where the vectors only name the first to fail. */
class VerifierTest {
  static final Path VECTORS = Path.of(System.getProperty("docket.root"), "spec", "vectors");
  static final Path LEDGER = VECTORS.resolve("ledgers/itemized.jsonl");
  static final Path RECEIPT = VECTORS.resolve("accept-itemized.json");

  @TempDir Path folder;

  private static Json with(Json parent, List<String> path, Json value) {
    if (path.isEmpty()) {
      return value;
    }
    List<String> rest = path.subList(1, path.size());
    if (parent instanceof Json.Array array) {
      List<Json> items = new ArrayList<>(array.values());
      int index = Integer.parseInt(path.get(0));
      items.set(index, with(items.get(index), rest, value));
      return new Json.Array(items);
    }
    return Json.object()
        .putAll(parent)
        .put(path.get(0), with(parent.get(path.get(0)), rest, value));
  }

  /** Verifies the receipt after edits such as {@code a.0.b=1;c=}, of which the second removes. */
  private Report verify(String edits, boolean withLedger, Trust trust) throws IOException {
    Json receipt = JsonReader.parse(Files.readAllBytes(RECEIPT));
    for (String edit : edits.split(";", -1)) {
      String[] sides = edit.replace("row.", "appendix.usage.").split("=", -1);
      receipt =
          with(
              receipt,
              List.of(sides[0].split("\\.", -1)),
              sides[1].isEmpty() ? Json.ABSENT : JsonReader.parse(sides[1]));
    }
    return ReceiptFile.read(
        Files.writeString(folder.resolve("receipt.json"), JsonText.compact(receipt)),
        file -> Verifier.check(file, withLedger ? LEDGER : null, trust));
  }

  private static String said(Report report, String check) {
    return report.checks().stream()
        .filter(verdict -> verdict.name().equals(check))
        .map(verdict -> verdict.status() + " " + verdict.detail())
        .collect(Collectors.joining("\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "row.1.usage_source=\"guessed\"|receipt-shape|FAIL usage row 1 has the usage_source",
        "row.2=7|usage-inclusion-proofs|FAIL usage row 2 is not an object",
        "row.1.merkle_path=|usage-inclusion-proofs|FAIL 1 of 4 usage rows have no proof",
        "row.0.seq=10|usage-rows-rebound|FAIL usage row 0 is not event #10",
        "row.3.seq=99|usage-rows-rebound|FAIL usage row 3 has a seq that is not in the ledger",
        "row.1.event_hash=\"00\";row.2.event_hash=\"00\"|usage-rows-rebound|FAIL usage row 1 is not"
            + " event #10",
        "row.1.merkle_path=|x-rows|FAIL the row for event #10 does not have the proof",
        "row.2.parts.0.input_tokens=-1|cost-recomputation|FAIL usage row 2: input_tokens is -1",
        "row.2.parts.0.tariff=3|cost-recomputation|FAIL usage row 2: tariff 3 is not for the model"
            + " claude-haiku-4-5",
        "row.1.stated_cost_usd=\"-1\"|cost-recomputation|FAIL usage row 1: stated_cost_usd is not"
            + " an amount",
        "row.0.latency_ms=-1|latency-summary|FAIL usage row 0 has the latency_ms -1",
        "totals.by_model=1|by-model-totals|FAIL totals.by_model is not a list",
        "totals.by_model=[]|by-model-totals|FAIL anthropic/claude-sonnet-4.6 has rows but is not"
            + " listed",
        "totals.cost_basis=\"quota mode\"|cost-basis|SKIP quota mode",
        "cache.by_origin={}|cache-savings|FAIL cache.by_origin is not a list",
        "cache.by_origin.0.hits=0|cache-savings|FAIL a cache group lacks its hits",
        "cache.by_origin.0.merkle_path=[1]|cache-savings|FAIL a cache group lacks its hits or its"
            + " key, or has a malformed proof",
        "cache.by_origin.0.avoided_usd_per_hit=\"1.00\"|cache-savings|FAIL a cache group says",
        "cache.hits=3|cache-savings|FAIL cache.hits is 3",
        "cache.avoided_tokens=1|cache-savings|FAIL cache.avoided_tokens is 1",
        "cache.hits_ceiling_reached=false|cache-savings|FAIL the receipt and the ledger disagree",
        "cache.by_origin.0.hits=1;cache.hits=1;cache.avoided_tokens=10560;cache.saved_usd=\"0.017800\"|cache-savings|FAIL"
            + " the receipt counts 1 hits, the ledger has 2",
        "cache.by_origin.0.hits=1|cache-hit-origins|FAIL the ledger has 2 hits of the group",
        "row.0.cache_key=|cache-hit-origins|FAIL no usage row at seq 7",
        "cache.by_origin.0.merkle_path=|cache-hit-proofs|SKIP the groups carry no proofs",
        "limits_disclosure={}|limits-disclosure|FAIL",
        "evidence=|evidence-completeness|SKIP",
        "policy.document.caps=0.5|x-digests|FAIL policy.document: the fraction",
        "surprise=1|x-summaries|FAIL surprise",
        "findings=[]|chaos-run|SKIP faults were injected",
        "findings=[]|signature|SKIP the receipt is not signed",
        "findings=[]|x-price-source|PASS the rates are those of the table (bundled); 1 call had",
        "price_table.document.families.2.output=\"4\"|x-price-source|SKIP differs from the bundled"
            + " table: claude-haiku-4-5 output is 4 here and 5 there"
      })
  void anEditIsNamedByItsCheck(String edits, String check, String verdict) throws IOException {
    assertThat(said(verify(edits, true, Trust.NOTHING), check)).contains(verdict);
  }

  @Test
  void withoutItsLedgerAReceiptSaysSoAndNothingIsDerived() throws IOException {
    Report report = verify("session.recovered=true", false, Trust.NOTHING);

    assertThat(report.headline())
        .startsWith("VERIFIED")
        .contains("no ledger was checked", "recovered");
    assertThat(Stream.of("ledger-chain", "x-rows", "x-summaries").map(check -> said(report, check)))
        .allMatch(verdict -> verdict.startsWith("SKIP"));
    assertThat(verify("findings=[]", true, Trust.NOTHING).headline()).doesNotContain("(");
  }

  /** The run ends at noon. Its call to the model has 18,400 tokens, at $2 a million. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"above\":18399|1|PASS",
        "\"above\":18400|1|FAIL",
        "\"hours\":\"09:00-10:00\"|7000|FAIL",
        "\"hours\":\"09:00-10:00\"|7300|PASS",
        "\"hours\":\"09:00-10:00\"|20000|PASS",
        "\"region\":\"us\"|1|PASS",
        "\"tier\":\"flex\"|1|FAIL"
      })
  void aTrustedTableMustGiveTheRateUnderTheRunsOwnConditions(
      String condition, int seconds, String status) throws IOException {
    Json own =
        JsonReader.parse(Files.readAllBytes(RECEIPT))
            .get("price_table")
            .get("document")
            .get("families")
            .items()
            .get(3);
    Json family =
        ((JsonObject) own)
            .without("id")
            .put("input", "3")
            .put("variants", JsonReader.parse("[{" + condition + ",\"input\":\"2\"}]"));
    Path table =
        Files.writeString(
            folder.resolve("prices.json"),
            "{\"extends\":\"bundled\",\"families\":[" + family + "]}");

    Report report =
        verify(
            "created_at=\"2027-01-02T12:00:00Z\";session.duration_seconds=" + seconds,
            false,
            Trust.of(null, null, table));

    assertThat(said(report, "x-price-source")).startsWith(status);
  }
}
