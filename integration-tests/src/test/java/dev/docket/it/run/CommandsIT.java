package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsIT extends SandboxTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--max-usd nan|2|--max-usd must be an amount",
        "--max-usd 1e13|2|from 0 to 1e12",
        "--max-calls -3|2|--max-calls must be a whole number",
        "--max-minutes 0|2|above zero",
        "--max-us 5|2|did you mean --max-usd?",
        "--port 80|2|from 1024",
        "--upstream openai=ftp://me:hunter2hunter2@host|2|--upstream openai is not a URL",
        "--upstream opnai=http://127.0.0.1:9|2|did you mean openai?",
        "--budget-mode quota --max-usd 1|43|could never fire",
        "-p typo.toml|43|typo.toml:2: unknown key caps.max_us; did you mean max_usd?",
        "-p absent.toml|43|no such file",
        "--prices bad.json|43|family 1 (m): output is",
        "--cwd absent|43|not a directory",
        "--docket-dir typo.toml/x|43|cannot write in"
      })
  void badInputIsNamedAndStartsNothing(String flags, int exit, String message) throws Exception {
    box.write("typo.toml", "[caps]\nmax_us = 5\n");
    box.write("bad.json", LiveRun.json("{'families':[{'pattern':'m','input':'1','output':'-2'}]}"));
    Result result =
        box.docket("run", List.of(flags.split(" ")), "--", "touch", "started").expect(exit);
    assertThat(result.err()).contains(message).doesNotContain("Exception", "hunter2");
    assertThat(box.work.toFile().list()).containsExactlyInAnyOrder("typo.toml", "bad.json");
  }

  @Test
  void aTakenPortOrAMissingCommandStartsNothing() throws Exception {
    try (StubServer taken = StubServer.chat()) {
      assertThat(box.docket("run", "--port", taken.port(), "--", "true").expect(43).err())
          .contains("cannot listen");
    }
    assertThat(box.docket("run", "--", "no-such-agent").expect(43).err()).contains("no-such-agent");
    assertThat(box.docket("run").expect(43).err()).contains("nothing to run");
    assertThat(box.work).isEmptyDirectory();
  }

  @Test
  void initWritesAPolicyThatLoadsAndIsNotOverwritten() throws Exception {
    box.docket("init", "--name", "a \"quoted\" name", "--max-usd", "2.5").expect(0);
    box.docket("init").expect(43);
    assertThat(box.docket("run", "--", "true").expect(0).err())
        .contains("docket.toml is not applied");
    box.docket("run", "-p", "docket.toml", "--max-calls", "9", "--label", "T-1", "--", "true")
        .expect(0);
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("label").text()).isEqualTo("T-1");
    assertThat(receipt.get("policy").get("name").text()).isEqualTo("a \"quoted\" name");
    assertThat(receipt.get("policy").get("document").get("caps").toString())
        .contains("\"max_usd\":\"2.50\"", "\"max_model_calls\":9");
  }

  @Test
  void aUsersPricesApplyAndTheirDigestIsInTheReceipt() throws Exception {
    box.write(
        "prices.json",
        LiveRun.json(
            "\uFEFF{'extends':'bundled','families':[{'pattern':'gpt-5.4','input':1.5,'output':'10'}]}"
                .replace(",", ",\r\n")));
    try (Running provider =
        box.start(
            Sandbox.command(
                "fake-upstream",
                "--port",
                "0",
                "--input-tokens",
                "2000",
                "--output-tokens",
                "100"))) {
      String url = JsonReader.parse(provider.firstLine()).get("listening").text();
      box.docket("fake-upstream", "--port", URI.create(url).getPort()).expect(2);
      box.docket(
              "run",
              "--prices",
              "prices.json",
              "--upstream",
              "openai=" + url,
              "--",
              Sandbox.command("script-agent"))
          .expect(0);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("cost_usd").text()).isEqualTo("0.024000");
    assertThat(box.docket("prices", "--path", "prices.json").out())
        .contains(
            receipt.get("price_table").get("document").get("_meta").get("table_digest").text());
    box.docket("script-agent").expect(2);
  }

  @Test
  void theDemoNamesTheEventWhoseByteWasFlipped() throws Exception {
    Json demo =
        box.start(
                Sandbox.words(
                    Sandbox.JAVA,
                    "-Djava.io.tmpdir=" + temp,
                    "-jar",
                    Sandbox.JAR,
                    "demo",
                    "--tamper",
                    "--keep",
                    "--json"))
            .finish()
            .expect(0)
            .json();
    assertThat(demo.get("exit_code").longOr(0)).isEqualTo(42);
    assertThat(demo.get("verified")).isEqualTo(Json.TRUE);
    long seq =
        JsonReader.parse(Sandbox.read(Path.of(demo.get("receipt").text())))
            .get("appendix")
            .get("usage")
            .items()
            .get(0)
            .get("seq")
            .longOr(0);
    assertThat(box.docket("verify", demo.get("receipt").text()).expect(1).out())
        .contains("FAIL  ledger-chain: broken at event #" + seq + ":");
  }

  @Test
  void aLedgerIsFoundBesideItsReceiptAndItsAbsenceIsInTheVerdict() throws Exception {
    box.docket("run", "--", "true").expect(0);
    Path sent = Files.copy(box.directory().latestReceipt(), box.home.resolve("r.json"));
    assertThat(box.docket("verify", sent).expect(0).out().lines().findFirst().orElseThrow())
        .contains("no ledger was checked");
    Path renamed = Files.copy(box.ledger(), box.home.resolve("renamed.jsonl"));
    assertThat(box.docket("verify", sent).expect(0).out())
        .contains("renamed.jsonl")
        .doesNotContain("no ledger");
    Files.writeString(renamed, Sandbox.read(renamed).replace("proc.exit", "proc.exiT"));
    box.docket("verify", sent).expect(1);
    box.docket("verify", sent, "--ledger", "absent.jsonl").expect(2);
  }

  @Test
  void theLauncherWorksThroughALinkAndWithNoLocale() throws Exception {
    box.environment.remove("LC_ALL");
    Path link = Files.createSymbolicLink(box.home.resolve("docket"), Needs.ROOT.resolve("docket"));
    box.write("go.sh", link + " run -- sh -c 'echo \"$0 [$LC_ALL]\"' é");
    assertThat(box.start(List.of("sh", "go.sh")).finish().expect(0).out()).isEqualTo("é []\n");
  }

  @Test
  void theMainJobWorksOnJdk25WithNoWarning() throws Exception {
    Result result =
        box.start(Sandbox.words(Needs.java(25), "-jar", Sandbox.JAR, "demo")).finish().expect(0);
    assertThat(result.out()).contains("\nVERIFIED");
    assertThat(result.err()).isEmpty();
  }
}
