package dev.docket.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line that the Python Docket defined, and the help that describes ours. */
class ReferenceIT {
  /** These belong to the reference's own development scripts. */
  private static final Set<String> NOT_THE_PRODUCTS =
      Set.of("--only-line", "--min-score", "--target");

  private final Set<String> used = new TreeSet<>();
  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
  }

  private List<String> command(String line, Object... more) {
    List<String> words = Sandbox.words(List.of(line.split(" ")), List.of(more));
    used.addAll(words);
    return Sandbox.command(words);
  }

  @CanIgnoreReturnValue
  private Result docket(int exit, String line, Object... more) throws IOException {
    return box.start(command(line, more)).finish().expect(exit);
  }

  @Test
  void everyCommandAndFlagOfTheReferenceWorks() throws IOException {
    String reference = Sandbox.read(Needs.shared("reference/cli.txt"));
    Needs.program("node");
    docket(0, "--version");
    docket(0, "init --path p.toml --name ours --max-usd 5 --force");
    box.write("prices.json", docket(0, "prices --json").out());
    docket(0, "prices --path prices.json");
    String key =
        docket(0, "keygen key --force").out().replaceFirst("(?s).*?\\b([0-9a-f]{64})\\b.*", "$1");
    box.write("tree/file", "before");

    try (Running provider =
        box.start(
            command(
                "fake-upstream --port 0 --steps 2 --input-tokens 10 --output-tokens 5 --delay-ms 1"
                    + " --model gpt-5.4"))) {
      String upstream =
          "openai=" + provider.firstLine().replaceFirst(".*(http://[\\d.:]+).*", "$1");
      docket(
          0,
          "run --policy p.toml --max-usd 9 --max-tokens 99999 --max-calls 50 --max-events 999"
              + " --max-minutes 5 --max-calls-per-minute 99 --docket-dir records --cwd tree"
              + " --profile minimal --http-proxy --record-bodies --prices prices.json --seal --sign"
              + " key --label all --report full --on-breach deny --budget-mode usd"
              + " --fail-fast-evidence --cache --cache-ttl 60 --cache-max-entries 8"
              + " --cache-max-hits 2 --fault-inject delay=1ms --fault-seed 1 --snapshot"
              + " --snapshot-max-bytes 100000 --rollback-on-breach --port 0 --upstream",
          upstream,
          "--",
          command(
              "load --calls 4 --concurrency 2 --seconds 60 --rate 50 --route"
                  + " openai/v1/chat/completions --timeout 60 --report file"));
    }
    String receipt = "records/latest.receipt.json";
    Json facts = JsonReader.parse(Sandbox.read(box.work.resolve(receipt)));
    Path ledger =
        box.work.resolve("records/runs/" + facts.get("session").get("id").text() + ".jsonl");
    assertThat(
            facts.get("totals").get("calls").longOr(0) + facts.get("cache").get("hits").longOr(0))
        .isEqualTo(4);

    docket(
        0,
        "verify --impl node --json --public-key",
        key,
        "--seal-key",
        box.home.resolve(".docket/seal.key"),
        "--ledger",
        ledger,
        receipt);
    assertThat(docket(0, "report --markdown", receipt).out()).contains(": all");
    docket(0, "explain --json", receipt);
    docket(0, "diff --json", receipt, receipt);
    docket(
        0,
        "restore --apply --force --json --root tree --docket-dir records --snapshot-store",
        box.home.resolve(".docket/store"),
        receipt);
    assertThat(box.work.resolve("tree/file")).hasContent("before");

    box.environment.put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + box.home);
    docket(0, "demo --max-usd 0.1 --tamper --cache --keep --json");
    docket(0, "chaos --faults status=503:0.5 --seed 1 --calls 3 --mode bounded");
    docket(0, "game-day --out day --phases baseline --json");
    assertThat(docket(43, "game-day --online").err()).contains("--max-usd");
    docket(0, "selftest --json");
    docket(0, "doctor --docket-dir records");

    assertThat(
            Pattern.compile("(?m)(?<![\\w-])--[a-z][a-z-]+|(?<=^docket )[a-z][a-z-]+")
                .matcher(reference)
                .results()
                .map(MatchResult::group)
                .filter(word -> !NOT_THE_PRODUCTS.contains(word)))
        .hasSizeGreaterThan(100)
        .isSubsetOf(used);
  }

  @Test
  void everyCommandHasAnExampleAndASlipGetsASuggestion() throws IOException {
    String help = box.docket("--help").expect(0).out();
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z-]+)  ")
            .matcher(help.substring(help.indexOf("Commands:")))
            .results()
            .map(line -> line.group(1))
            .toList();

    assertThat(commands).contains("run", "completion");
    for (String command : commands) {
      assertThat(box.docket(command, "--help").expect(0).out())
          .containsPattern("(?s)Examples?:\n.*docket " + command);
    }
    assertThat(box.docket("verfy").expect(2).err()).contains("did you mean", "verify");
  }
}
