package dev.docket.it.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.ReceiptFormat;
import dev.docket.ledger.receipt.ReceiptWriter;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.signing.SealKey;
import dev.docket.ledger.signing.SigningKey;
import dev.docket.supervisor.drill.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the specification's vectors from the ledgers in {@code spec/vectors/ledgers}. Run its main
 * to refresh them; a test fails if the committed ones differ.
 */
public final class Vectors {
  static final Path FOLDER = Needs.ROOT.resolve("spec/vectors");
  static final String SEAL_KEY = "202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f";

  private final Path out;
  private final Path scratch;
  private final SigningKey signer;

  private Vectors(Path out, Path scratch) throws IOException {
    this.out = out;
    this.scratch = scratch;
    String der =
        Base64.getEncoder()
            .encodeToString(HexFormat.of().parseHex("302e020100300506032b657004220420" + SEAL_KEY));
    this.signer =
        SigningKey.read(
            Files.writeString(
                scratch.resolve("key"),
                "-----BEGIN PRIVATE KEY-----\n" + der + "\n-----END PRIVATE KEY-----\n"));
  }

  public static void main(String[] args) throws IOException {
    try (Scratch scratch = new Scratch(false)) {
      write(FOLDER, scratch.root());
    }
  }

  static void write(Path out, Path scratch) throws IOException {
    Files.createDirectories(out.resolve("ledgers"));
    Vectors vectors = new Vectors(out, scratch);
    vectors.unsigned();
    vectors.itemized();
    vectors.signed();
    vectors.ledgers();
    vectors.malformed();
  }

  private Json receiptOf(Path ledger, Attester attester) throws IOException {
    ReceiptWriter.write(
        ledger, LedgerReader.read(ledger, event -> {}).head(), scratch.resolve("r.json"), attester);
    Json receipt = JsonReader.parse(Files.readAllBytes(scratch.resolve("r.json")));
    // Prose is free to change from release to release, and the vectors are not.
    Json fixed =
        Forgery.set(
            Forgery.set(receipt, "findings", Json.strings(List.of())),
            "limits_disclosure",
            Json.object()
                .put(
                    "not_observed", Json.strings(List.of("Traffic that goes round the gateway."))));
    Files.writeString(
        scratch.resolve("r.json"),
        JsonText.compact(
            Forgery.set(
                fixed,
                "totals.cost_basis",
                Json.of(fixed.get("totals").get("cost_basis").text().split(":", -1)[0]))));
    return Json.object()
        .putAll(JsonReader.parse(Files.readAllBytes(scratch.resolve("r.json"))))
        .putAll(attester.endorse(scratch.resolve("r.json")));
  }

  private Json receiptOf(String ledger) throws IOException {
    return receiptOf(FOLDER.resolve("ledgers/" + ledger + ".jsonl"), Attester.NONE);
  }

  private void emit(String name, byte[] receipt, String ledger, JsonObject outcome, String... args)
      throws IOException {
    Files.write(out.resolve(name + ".json"), receipt);
    outcome
        .put("vector", name + ".json")
        .put("ledger", ledger == null ? null : "ledgers/" + ledger + ".jsonl")
        .put("args", args.length == 0 ? Json.ABSENT : Json.strings(List.of(args)));
    Files.writeString(out.resolve(name + ".expected.json"), JsonText.compact(outcome) + "\n");
  }

  private void accept(String name, Json receipt, String ledger, String... args) throws IOException {
    emit(
        "accept-" + name,
        (receipt + "\n").getBytes(UTF_8),
        ledger,
        Json.object().put("accept", true),
        args);
  }

  private void fail(String check, String name, Json receipt, String ledger, String... args)
      throws IOException {
    emit(
        check + "--" + name,
        (JsonText.compact(receipt) + "\n").getBytes(UTF_8),
        ledger,
        Json.object().put("check", check),
        args);
  }

  /** A vector in which the member at a path has another value, and nothing is repaired. */
  private void edit(String check, Json receipt, String ledger, String path) throws IOException {
    List<Object> steps =
        Stream.of(path.split("\\."))
            .map(step -> step.matches("\\d+") ? (Object) Integer.valueOf(step) : step)
            .toList();
    fail(
        check,
        path.replaceAll("[._]", "-"),
        Forgery.replace(receipt, steps, Forgery.changed(Forgery.at(receipt, steps))),
        ledger);
  }

  private void unsigned() throws IOException {
    Json plain = receiptOf("plain");
    accept("plain", plain, "plain");
    accept("plain-alone", plain, null);
    accept("prose-changed", Forgery.set(plain, "findings"), "plain");
    accept(
        "whole-float",
        Forgery.set(
            plain,
            "totals.calls",
            new Json.Numeral(plain.get("totals").get("calls").longOr(0) + "e0")),
        "plain");
    fail("receipt-format", "a-list", Json.strings(List.of()), null);
    fail(
        "receipt-shape",
        "tools-as-count",
        Forgery.set(plain, "totals.calls", Json.of("many")),
        "plain");
    fail("assumed-prices", "hidden", Forgery.set(plain, "totals.assumed_price_models"), "plain");
    fail("limits-disclosure", "removed", Forgery.set(plain, "limits_disclosure"), "plain");
    fail(
        "x-rows",
        "nothing-spent",
        Forgery.repair(Forgery.set(plain, "appendix.usage", Json.strings(List.of()))),
        "plain");
    fail(
        "x-rows",
        "fewer-tokens",
        Forgery.repair(Forgery.set(plain, "appendix.usage.0.input_tokens", Json.of(1))),
        "plain");
    fail(
        "x-prices",
        "cheaper",
        Forgery.repair(
            Forgery.set(plain, "price_table.document.families.0.web_searches", Json.of("0"))),
        "plain");
    fail(
        "x-policy",
        "cap-removed",
        Forgery.repair(Forgery.set(plain, "policy.document.caps.max_usd", Json.NULL)),
        "plain");
    fail("x-summaries", "member-added", Forgery.set(plain, "amount_due", Json.of("0.00")), "plain");
    fail(
        "x-summaries",
        "quota-claimed",
        Forgery.set(plain, "totals.cost_basis", Json.of("quota mode")),
        "plain");
    String edits =
        """
        format format | head ledger.head | event-count ledger.events | merkle-root ledger.merkle_root
        ledger-file-digest ledger.file_sha256 | usage-inclusion-proofs appendix.usage.0.merkle_path.0.hash
        usage-rows-rebound appendix.usage.0.seq | cost-recomputation appendix.usage.0.cost_usd
        totals totals.cost_usd | token-totals totals.output_tokens | cached-totals totals.cached_input_tokens
        by-model-totals totals.by_model.0.calls | usage-source-counts totals.asserted_calls
        cost-basis totals.cost_basis | latency-summary latency.p95_ms | evidence-completeness evidence.ledger_complete
        x-digests price_table.digest | x-session session.exit_code | x-session label | x-summaries tools.failures\
        """;
    for (String pair : edits.split("\\s*[|\n]\\s*", -1)) {
      edit(pair.split(" ", -1)[0], plain, "plain", pair.split(" ", -1)[1]);
    }
  }

  private void itemized() throws IOException {
    Json itemized = receiptOf("itemized");
    accept("itemized", itemized, "itemized");
    accept("recovered", receiptOf("recovered"), "recovered");
    fail(
        "cost-recomputation",
        "itemized-as-plain",
        Forgery.set(itemized, "format", Json.of(ReceiptFormat.V1)),
        "itemized");
    fail(
        "cost-recomputation",
        "another-models-tariff",
        Forgery.repair(Forgery.set(itemized, "appendix.usage.0.tariff", Json.of(1))),
        "itemized");
    fail(
        "x-rows",
        "charge-invented",
        Forgery.repair(Forgery.set(itemized, "appendix.usage.0.stated_cost_usd", Json.of("0"))),
        "itemized");
    edit("cache-savings", itemized, "itemized", "cache.saved_usd");
    edit("cache-hit-origins", itemized, "itemized", "cache.by_origin.0.key");
    edit("cache-hit-proofs", itemized, "itemized", "cache.by_origin.0.event_hash");
    edit("x-summaries", itemized, "itemized", "ops.chaos_run");
    fail("x-summaries", "cache-removed", Forgery.set(itemized, "cache"), "itemized");
  }

  private void signed() throws IOException {
    Json signed =
        receiptOf(
            FOLDER.resolve("ledgers/itemized.jsonl"),
            new Attester(SealKey.fromHex(SEAL_KEY, "test"), signer));
    String[] keys = {"--seal-key", SEAL_KEY, "--public-key", signer.publicKey()};
    accept("signed", signed, "itemized", keys);
    fail("seal", "removed", Forgery.set(signed, "seal", Json.NULL), "itemized", keys);
    fail("seal", "prose-changed", Forgery.set(signed, "findings"), "itemized", keys);
    fail("signature", "removed", Forgery.set(signed, "signature", Json.NULL), "itemized", keys);
    fail("signature", "prose-changed", Forgery.set(signed, "findings"), "itemized");
    fail("signature", "another-signer", signed, "itemized", "--public-key", "ab".repeat(32));
    fail(
        "signature",
        "member-added",
        Forgery.set(signed, "signature.signer", Json.of("the auditor")),
        "itemized");
    String neutral = "01" + "00".repeat(31);
    fail(
        "signature",
        "weak-key",
        Forgery.set(
            Forgery.set(signed, "signature.public_key", Json.of(neutral)),
            "signature.value",
            Json.of(neutral + "00".repeat(32))),
        "itemized");
  }

  private void ledgers() throws IOException {
    String text = Sandbox.read(FOLDER.resolve("ledgers/recovered.jsonl"));
    List<Json> events = text.lines().map(JsonReader::parse).toList();
    Json receipt = receiptOf("recovered");
    fail(
        "ledger-chain",
        "edited",
        receipt,
        ledger("edited", text.replace("proc.spawn", "proc.spawm")));
    fail("ledger-file-digest", "crlf", receipt, ledger("crlf", text.replace("\n", "\r\n")));
    emit(
        "refuse-torn-ledger",
        receipt.toString().getBytes(UTF_8),
        ledger("torn", text + "{\"data\":"),
        Json.object()
            .put(
                "ledger_reject",
                Json.object().put("reason_any_of", Json.strings(List.of("line")))));
    Map<String, String> rewritten =
        Map.of(
            "unended", Forgery.rechain(events.subList(0, events.size() - 1)),
            "stray-member", text.replaceFirst("\\{", "{\"approved\":true,"),
            "time-goes-back",
                Forgery.rechain(
                    Forgery.set(new Json.Array(events), "2.ts", Json.of("2020-01-01T00:00:00Z"))
                        .items()),
            "newer-derivation",
                Forgery.rechain(
                    Forgery.set(new Json.Array(events), "0.data.writer.derivation", Json.of(1000))
                        .items()));
    for (Map.Entry<String, String> each : rewritten.entrySet()) {
      String name = ledger(each.getKey(), each.getValue());
      fail(
          "x-ledger-form",
          name,
          receiptOf(out.resolve("ledgers/" + name + ".jsonl"), Attester.NONE),
          name);
    }
  }

  private String ledger(String name, String text) throws IOException {
    Files.writeString(out.resolve("ledgers/" + name + ".jsonl"), text);
    return name;
  }

  private void malformed() throws IOException {
    Map<String, String> texts =
        Map.of(
            "byte-order-mark", "\u00ef\u00bb\u00bf{}",
            "overlong-utf8", "{\"label\":\"\u00c0\u00af\"}",
            "repeated-member-in-row", "{\"appendix\":{\"usage\":[{\"seq\":1,\"seq\":2}]}}",
            "nan", "{\"totals\":NaN}",
            "second-value", "{} {}",
            "too-deep", "{\"a\":" + "[".repeat(200) + "]".repeat(200) + "}");
    for (Map.Entry<String, String> each : texts.entrySet()) {
      emit(
          "refuse-" + each.getKey(),
          each.getValue().getBytes(ISO_8859_1),
          null,
          Json.object().put("reject", Json.object().put("reason_any_of", Json.strings(List.of()))));
    }
  }
}
