package dev.docket.it.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportsIT {
  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
  }

  private String runWith(int calls, String label) throws IOException {
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live("--label", label, provider.as("openai"))) {
      for (int call = 0; call < calls; call++) {
        run.post(LiveRun.CHAT, LiveRun.chat("'seed':" + call));
      }
      run.finish().expect(0);
    }
    return JsonReader.parse(Sandbox.read(box.directory().latestReceipt()))
        .get("docket_number")
        .text();
  }

  @Test
  void anAgentsTextStaysTextInEveryFormat() throws IOException {
    HostileRun.record(box);

    String terminal = box.docket("report").expect(0).out();
    assertThat(terminal)
        .contains("$0.0385", "runaway-loop", "gpt-5.4", "*new*.txt", HostileRun.NAME)
        .doesNotContain("\033");
    assertThat(terminal.lines().filter(line -> line.startsWith("VERIFIED"))).hasSize(1);

    assertThat(box.docket("report", "--markdown").expect(0).out())
        .startsWith("# Run DKT-")
        .contains("\\<img", "\\[a\\]", "\\|", "\\*new\\*")
        .doesNotContain("\033", "http://x", "@all")
        .doesNotContainPattern("(?<!\\\\)<");

    List<String> csv = box.docket("ls", "--csv").expect(0).out().lines().toList();
    assertThat(csv).hasSize(2);
    assertThat(csv.get(1)).contains(",7,8400,0.038500,\"'=1+1 ").doesNotContain("\033");
    assertThat(box.docket("ls", "--json").expect(0).json().items().get(0).get("label").text())
        .isEqualTo(HostileRun.LABEL);
    assertThat(box.docket("ls", "--by", "label").expect(0).out())
        .doesNotContain("\033", "\nVERIFIED");

    Json explained = box.docket("explain", "--json").expect(0).json();
    assertThat(explained.get("findings").items().get(0).get("rule").text())
        .isEqualTo("runaway-loop");
    assertThat(explained.get("findings")).isEqualTo(box.verifiedReceipt().get("findings"));
    assertThat(new BigDecimal(explained.get("attributed_usd").text()))
        .isPositive()
        .isLessThanOrEqualTo(new BigDecimal("0.0385"));
  }

  @Test
  void aRunWithNoCallsHasAReport() throws IOException {
    assertThat(box.docket("run", "--report", "full", "--", "true").expect(0).err())
        .contains("No model call was billed.", "There are no findings.");
    assertThat(box.docket("explain").expect(0).out()).contains("There are no findings.");
  }

  @Test
  void diffFailsAJobOnlyWhenCostGrewBeyondTheLimitOrCannotBeTrusted() throws IOException {
    String earlier = runWith(2, "a");
    String later = runWith(3, "b");

    assertThat(box.docket("diff", earlier, later).expect(0).out()).contains("50");
    box.docket("diff", earlier, later, "--fail-over", "50").expect(0);
    box.docket("diff", later, earlier, "--fail-over", "0").expect(0);
    assertThat(box.docket("diff", earlier, later, "--fail-over", "49.9%").expect(1).err())
        .contains("grew by more than 49.9%");
    box.docket("diff", earlier, later, "--fail-over", "nan").expect(2);

    Path receipt = box.directory().receipt(later);
    Files.writeString(receipt, Sandbox.read(receipt).replace("0.016500", "0.001000"));
    assertThat(
            box.docket("diff", earlier, later, "--fail-over", "50", "--json")
                .expect(1)
                .json()
                .get("verified"))
        .isEqualTo(Json.FALSE);
    for (String command : List.of("report", "explain")) {
      assertThat(box.docket(command, later).expect(0).out()).startsWith("NOT VERIFIED");
    }
    assertThat(box.docket("diff", earlier, later).expect(0).out()).startsWith("NOT VERIFIED");
  }

  @Test
  void aDamagedReceiptIsListedAndLeftOutOfTheTotals() throws IOException {
    runWith(2, "nightly");
    runWith(1, "nightly");
    box.write(".docket/receipts/DKT-20270101-TORN.receipt.json", "{\"totals\":");

    assertThat(box.docket("ls").expect(0).out())
        .contains("DKT-20270101-TORN", "damaged", "Total: $0.0165");
    for (String grouping : List.of("label", "model")) {
      Result totals = box.docket("ls", "--by", grouping, "--csv").expect(0);
      assertThat(totals.out())
          .endsWith((grouping.equals("label") ? "nightly" : "gpt-5.4") + ",2,3,3600,0.016500\r\n");
      assertThat(totals.err()).contains("leave out 1 run");
    }
  }

  @Test
  void theReferencesReceiptsAreRead() throws IOException {
    Path receipt = Needs.shared("conformance/receipt.json");
    Json totals = JsonReader.parse(Sandbox.read(receipt)).get("totals");

    assertThat(
            box.docket(
                    "report",
                    receipt,
                    "--ledger",
                    Needs.shared("conformance/invalid/base.ledger.jsonl"))
                .expect(0)
                .out())
        .contains(
            totals.get("by_model").items().get(0).get("model").text(),
            Money.orZero(totals.get("cost_usd")).toString())
        .doesNotContain("NOT VERIFIED");
    assertThat(box.docket("explain", receipt, "--json").expect(0).json().get("verified"))
        .isEqualTo(Json.TRUE);
    box.docket("diff", receipt, Needs.shared("conformance/cache.json")).expect(0);
  }

  @Test
  void watchFollowsARunToItsEnd() throws IOException {
    assertThat(box.docket("watch").expect(43).err()).contains("no run is in progress");
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live("--max-usd", "0.011", "--on-breach", "deny", provider.as("openai"));
        Running watch = box.start(Sandbox.command("watch"))) {
      Await.until("the first meter", () -> watch.out().contains("running"));
      run.post(LiveRun.CHAT, LiveRun.chat(""));
      Await.until("the call to show", () -> watch.out().contains("1 billed"));
      run.finish().expect(0);

      assertThat(watch.await().expect(0).out())
          .contains("$0.0055", "[" + "#".repeat(15) + ".".repeat(15) + "]")
          .doesNotContain("\033");
    }
  }

  @Test
  void colourIsOnlyForATerminalThatWantsIt() throws IOException {
    box.docket("run", "--", "true").expect(0);
    List<String> onTerminal =
        Sandbox.words(
            Needs.program("script"),
            "-qec",
            String.join(" ", Sandbox.command("verify")),
            "/dev/null");

    assertThat(box.docket("verify").expect(0).out()).doesNotContain("\033");
    assertThat(box.start(onTerminal).await().expect(0).out()).contains("\033[32mVERIFIED");
    box.environment.put("NO_COLOR", "1");
    assertThat(box.start(onTerminal).await().expect(0).out())
        .contains("VERIFIED")
        .doesNotContain("\033");
  }

  @Test
  void bashCompletesCommandsAndFlags() throws IOException {
    box.write("docket.bash", box.docket("completion").expect(0).out());
    String ask =
        ". ./docket.bash; COMP_LINE='docket run --max-u'; COMP_WORDS=(docket run --max-u);"
            + " COMP_CWORD=2; _complete_docket; echo ${COMPREPLY[@]}";

    assertThat(box.start(Sandbox.words(Needs.program("bash"), "-c", ask)).finish().out())
        .isEqualTo("--max-usd\n");
  }
}
