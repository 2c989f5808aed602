package dev.docket.it.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.MeteringCase;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeryIT extends SandboxTest {
  /** The specification's list of what can change unnoticed in an unsigned receipt. */
  private static final Pattern NOT_FACTS =
      Pattern.compile(
          "\\d+ \\w+ \\[(findings|limits_disclosure)\\b.*|\\d+ removed \\[(seal|signature)]");

  private static final List<Json> ODD_VALUES =
      JsonReader.parse(
              LiveRun.json(
                  "[null,true,false,0,-1,1,4e0,0.5,-0.0,1e30,9007199254740993,99999999999999999999,'','0','7','"
                      + " 0.04 ','1e-2','-1','*','**','reported','estimated','agent','quota"
                      + " mode','\\ud800','\\u0663',[],[[]],[{}],{},{'a':null}]"))
          .items();

  private static Json load(Path file) {
    return JsonReader.parse(Sandbox.read(file));
  }

  /**
   * Changes, removes and duplicates each member and row in turn, with and without a forger's
   * repairs.
   */
  private Map<String, String> forgeEverything(Json receipt, Path ledger, String publicKey)
      throws IOException {
    Verifiers verifiers = new Verifiers(box);
    verifiers.add("genuine", receipt, ledger, publicKey);
    Json repairedGenuine = Forgery.repair(receipt);
    for (List<Object> path : Forgery.paths(receipt)) {
      Json value = Forgery.at(receipt, path);
      Map<String, Json> forged =
          Map.of(
              "changed",
              Forgery.replace(receipt, path, Forgery.changed(value)),
              "removed",
              Forgery.replace(receipt, path),
              "doubled",
              Forgery.replace(receipt, path, value, value));
      for (Map.Entry<String, Json> each : new TreeMap<>(forged).entrySet()) {
        verifiers.add(each.getKey() + " " + path, each.getValue(), ledger, publicKey);
        if (publicKey == null
            && List.of("appendix", "price_table", "policy").contains(path.get(0))
            && !Forgery.repair(each.getValue()).equals(repairedGenuine)) {
          verifiers.add(
              each.getKey() + "AndRepaired " + path, Forgery.repair(each.getValue()), ledger, null);
        }
      }
    }
    Map<String, String> outcomes = verifiers.outcomes();
    assertThat(outcomes.remove("0 genuine")).isEqualTo(Verifiers.ACCEPTED);
    assertThat(outcomes).hasSizeGreaterThan(600);
    return outcomes;
  }

  private static List<String> accepted(Map<String, String> outcomes) {
    return outcomes.keySet().stream()
        .filter(name -> outcomes.get(name).equals(Verifiers.ACCEPTED))
        .toList();
  }

  private Json realRun(Object... flags) throws IOException {
    AtomicInteger next = new AtomicInteger();
    List<String> cases =
        List.of(
            "anthropic-cache-write-1h",
            "anthropic-stream-web-search",
            "anthropic-stream-cut-short");
    try (StubServer provider =
            new StubServer(
                (request, wire) ->
                    MeteringCase.named(cases.get(next.getAndIncrement()))
                        .answer(wire, MeteringCase.Delivery.WHOLE));
        LiveRun run =
            box.live(
                provider.as("anthropic"),
                "--max-usd",
                "100",
                "--label",
                "forge me",
                List.of(flags))) {
      cases.forEach(name -> run.post("anthropic/v1/messages", "{\"model\":\"claude-opus-5\"}"));
      run.post("docket/tool/call", "{\"name\":\"grep\"}");
      box.write("made.txt", "by the agent");
      run.finish().expect(0);
    }
    return box.verifiedReceipt();
  }

  @Test
  void noFactOfARealReceiptCanChange() throws IOException {
    Map<String, String> outcomes = forgeEverything(realRun(), box.ledger(), null);
    assertThat(accepted(outcomes)).isNotEmpty().allMatch(NOT_FACTS.asMatchPredicate());
    assertThat(outcomes.values())
        .contains("x-rows", "x-session", "x-policy", "x-prices", "x-summaries");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "itemized"})
  void noFactOfAVectorCanChange(String name) throws IOException {
    Map<String, String> outcomes =
        forgeEverything(
            load(Vectors.FOLDER.resolve("accept-" + name + ".json")),
            Vectors.FOLDER.resolve("ledgers/" + name + ".jsonl"),
            null);
    assertThat(accepted(outcomes)).allMatch(NOT_FACTS.asMatchPredicate());
  }

  @Test
  void nothingInASignedReceiptCanChange() throws IOException {
    String key =
        box.docket("keygen", box.home.resolve("key"))
            .expect(0)
            .out()
            .replaceFirst("(?s).*public key +(\\w+).*", "$1");
    assertThat(
            accepted(
                forgeEverything(
                    realRun("--seal", "--sign", box.home.resolve("key")), box.ledger(), key)))
        .isEmpty();
  }

  @Test
  void aPythonReceiptCannotDropOrRestateItsCalls() throws IOException {
    Path corpus = Needs.shared("conformance");
    Map<String, String> outcomes =
        forgeEverything(
            load(corpus.resolve("receipt.json")),
            corpus.resolve("invalid/base.ledger.jsonl"),
            null);
    assertThat(accepted(outcomes))
        .noneMatch(
            name ->
                name.matches(
                        "\\d+ removed\\w* \\[(appendix,"
                            + " usage|session|model_calls|tools|files|network|caps|event_counts|latency|policy,"
                            + " document)\\b.*")
                    && !name.matches(".*Repaired.*cost_usd]"));
    assertThat(accepted(outcomes))
        .noneMatch(
            name ->
                name.matches(
                    "\\d+ changed\\w* \\[(appendix, usage, \\d+|session|model_calls|tools|policy,"
                        + " document), .*"));
  }

  @Test
  void bothVerifiersAgreeOnRandomMutations() throws IOException {
    Path corpus = Needs.shared("conformance");
    List<Path> receipts =
        List.of(
            Vectors.FOLDER.resolve("accept-plain.json"),
            Vectors.FOLDER.resolve("accept-itemized.json"),
            corpus.resolve("receipt.json"),
            corpus.resolve("cache.json"));
    List<Path> ledgers =
        List.of(
            Vectors.FOLDER.resolve("ledgers/plain.jsonl"),
            Vectors.FOLDER.resolve("ledgers/itemized.jsonl"),
            corpus.resolve("invalid/base.ledger.jsonl"),
            corpus.resolve("cache.ledger.jsonl"));
    Random random = new Random(6);
    Verifiers verifiers = new Verifiers(box);
    for (int i = 0; i < 4000; i++) {
      int pick = random.nextInt(receipts.size());
      Json receipt = load(receipts.get(pick));
      Path ledger = ledgers.get(pick);
      StringBuilder name = new StringBuilder("source " + pick);
      switch (random.nextInt(8)) {
        case 0 ->
            verifiers.add(
                name + " receipt byte",
                flip(Files.readAllBytes(receipts.get(pick)), random),
                ledger,
                null);
        case 1 ->
            verifiers.add(
                name + " ledger byte",
                receipt,
                Files.write(
                    box.home.resolve(i + ".jsonl"), flip(Files.readAllBytes(ledger), random)),
                null);
        case 2 -> {
          Json events =
              mutate(
                  new Json.Array(Sandbox.read(ledger).lines().map(JsonReader::parse).toList()),
                  random,
                  name.append(" ledger"));
          String text =
              events.items().stream().map(JsonText::compact).collect(Collectors.joining("\n"));
          verifiers.add(
              name.toString(),
              receipt,
              Files.writeString(box.home.resolve(i + ".jsonl"), text),
              null);
        }
        default -> {
          Json mutated =
              mutate(random.nextBoolean() ? receipt : mutate(receipt, random, name), random, name);
          verifiers.add(name.toString(), mutated, random.nextInt(3) == 0 ? null : ledger, null);
        }
      }
    }
    assertThat(new HashSet<>(verifiers.outcomes().values()))
        .contains(Verifiers.ACCEPTED, Verifiers.REFUSED)
        .hasSizeGreaterThan(25);
  }

  private static byte[] flip(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length);
    bytes[at] = (byte) (bytes[at] ^ 1 << random.nextInt(8));
    return bytes;
  }

  private static Json mutate(Json document, Random random, StringBuilder name) {
    List<List<Object>> paths = Forgery.paths(document);
    List<Object> path = paths.get(random.nextInt(paths.size()));
    Json value =
        random.nextInt(6) == 0 ? Json.ABSENT : ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
    name.append(' ')
        .append(path)
        .append('=')
        .append(value.exists() ? JsonText.compact(value) : "absent");
    return value.exists()
        ? Forgery.replace(document, path, value)
        : Forgery.replace(document, path);
  }
}
