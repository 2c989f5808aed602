package dev.docket.it.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.supervisor.drill.Scratch;
import dev.docket.verify.Bundled;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verdict;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts many receipts before both verifiers, and gives the first failing check of each. */
final class Verifiers {
  static final String ACCEPTED = "accepted";
  static final String REFUSED = "refused";

  private static final String DRIVER =
      """
      import { readFileSync } from 'node:fs';
      const { verify } = await import(process.argv[2]);
      for (const each of JSON.parse(readFileSync(process.argv[3]))) {
        const ledger = each.ledger ? readFileSync(each.ledger) : null;
        try {
          const report = await verify({ receipt: readFileSync(each.receipt), ledger, publicKey: each.key });
          console.log(report.checks.find((check) => check.status === 'fail')?.name ?? 'accepted');
        } catch (error) {
          console.log(error.name === 'Refusal' ? 'refused' : `crashed: ${JSON.stringify(error.stack)}`);
        }
      }
      """;

  private final Sandbox box;
  private final List<Json> cases = new ArrayList<>();
  private final List<String> names = new ArrayList<>();

  Verifiers(Sandbox box) {
    this.box = box;
  }

  void add(String name, byte[] receipt, Path ledger, String publicKey) throws IOException {
    Path file = Files.write(box.home.resolve(cases.size() + ".json"), receipt);
    cases.add(
        Json.object()
            .put("receipt", file.toString())
            .put("ledger", ledger == null ? null : ledger.toString())
            .put("key", publicKey));
    names.add(name);
  }

  void add(String name, Json receipt, Path ledger, String publicKey) throws IOException {
    add(name, JsonText.compact(receipt).getBytes(UTF_8), ledger, publicKey);
  }

  /**
   * The outcome of each case, by name, once both verifiers have been seen to agree on all of them.
   */
  Map<String, String> outcomes() throws IOException {
    Path script = box.write("verify.mjs", Bundled.text("verify.mjs"));
    Path list = box.write("cases.json", JsonText.compact(new Json.Array(cases)));
    Map<String, String> outcomes = new LinkedHashMap<>();
    List<String> disagreements = new ArrayList<>();
    try (Running node =
        box.start(
            Sandbox.words(Needs.program("node"), box.write("driver.mjs", DRIVER), script, list))) {
      List<String> java = new ArrayList<>();
      for (Json each : cases) {
        java.add(judge(each));
      }
      List<String> javaScript = node.finish().expect(0).out().lines().toList();
      assertThat(javaScript).hasSameSizeAs(cases);
      for (int i = 0; i < cases.size(); i++) {
        outcomes.put(i + " " + names.get(i), java.get(i));
        if (!java.get(i).equals(javaScript.get(i))) {
          disagreements.add(
              names.get(i) + ": Java " + java.get(i) + ", JavaScript " + javaScript.get(i));
        }
      }
    }
    assertThat(disagreements).isEmpty();
    return outcomes;
  }

  private static String judge(Json each) throws IOException {
    try {
      Path ledger = each.get("ledger").isNothing() ? null : Path.of(each.get("ledger").text());
      Report report =
          ReceiptFile.read(
              Path.of(each.get("receipt").text()),
              file ->
                  Verifier.check(
                      file, ledger, new Trust(null, each.get("key").text(), Tiny.TABLE)));
      return report.failures().stream()
          .map(Verdict::name)
          .filter(name -> !name.equals("x-price-source"))
          .findFirst()
          .orElse(ACCEPTED);
    } catch (MalformedJsonException e) {
      return REFUSED;
    }
  }

  /**
   * The comparison of prices is no part of this, and the bundled table would take most of the time.
   */
  private static final class Tiny {
    static final PriceTable TABLE = load();

    private static PriceTable load() {
      try (Scratch scratch = new Scratch(false)) {
        return PriceTable.load(
            Files.writeString(
                scratch.root().resolve("p"), "{\"families\":[{\"input\":1,\"output\":1}]}"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
