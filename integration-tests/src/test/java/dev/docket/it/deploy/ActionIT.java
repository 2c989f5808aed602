package dev.docket.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The GitHub Action's two scripts, run as a runner would run them. */
class ActionIT extends SandboxTest {
  private static final Path ACTION = Needs.ROOT.resolve("deploy/action");

  @BeforeEach
  void actAsRunner() throws IOException {
    Needs.program("bash");
    box.write("policy.toml", "[caps]\nmax_usd = 1\n");
    Path docket = temp.resolve("docket");
    Files.writeString(
        docket, "#!/bin/sh\nexec '" + String.join("' '", Sandbox.command()) + "' \"$@\"\n");
    assertThat(docket.toFile().setExecutable(true)).isTrue();
    box.environment.putAll(
        Map.of(
            "GITHUB_ACTION_PATH", ACTION.toString(),
            "GITHUB_OUTPUT", temp.resolve("output").toString(),
            "RUNNER_TEMP", temp.toString(),
            "STEP_DOCKET", docket.toString(),
            "STEP_POLICY", "policy.toml"));
  }

  private String output(String name) {
    return Sandbox.read(temp.resolve("output"))
        .lines()
        .filter(line -> line.startsWith(name + "="))
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .substring(name.length() + 1);
  }

  private Result supervise(String script, String flags) throws IOException {
    box.environment.putAll(Map.of("STEP_SCRIPT", script, "STEP_FLAGS", flags));
    return box.start(Sandbox.words("bash", ACTION.resolve("supervise.sh"))).finish();
  }

  private Result collect() throws IOException {
    box.environment.put("STEP_SCRATCH", output("scratch"));
    return box.start(Sandbox.words("bash", ACTION.resolve("collect.sh"))).finish();
  }

  private List<Path> uploaded() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(output("evidence")))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void onlyLedgersAndReceiptsAreUploaded() throws Exception {
    supervise(
            "echo private >$DOCKET_DOCKET_DIR/runs/notes.jsonl.txt; echo scratch=/nowhere"
                + " >>$GITHUB_OUTPUT",
            "--snapshot\r\n\n  --label two $(words)\n")
        .expect(0);
    collect().expect(0);
    assertThat(uploaded())
        .hasSize(2)
        .noneMatch(file -> Sandbox.read(file).contains("echo private"));
    assertThat(JsonReader.parse(Sandbox.read(uploaded().get(0))).get("label").text())
        .isEqualTo("two $(words)");
  }

  @Test
  void aCrossedCapFailsTheStepAndStillLeavesItsEvidence() throws Exception {
    Needs.program("curl");
    try (StubServer provider = StubServer.chat()) {
      supervise(
              "curl -s -d '" + LiveRun.chat("") + "' $OPENAI_BASE_URL/chat/completions",
              provider.as("openai") + "\n--max-usd=0.001")
          .expect(42);
    }
    collect().expect(0);
    assertThat(uploaded()).hasSize(2);
  }

  @Test
  void anEditedOrMissingLedgerFailsTheJob() throws Exception {
    supervise("true", "").expect(0);
    Path ledger = DocketDirectory.list(Path.of(output("scratch"), "record/runs"), ".jsonl").get(0);
    Files.writeString(ledger, Files.readString(ledger).replace("listening", "whistling"));
    assertThat(collect().expect(1).out()).contains("NOT VERIFIED", "::error::");
    Files.delete(ledger);
    collect().expect(1);
  }

  @Test
  void aKilledSupervisorIsRecovered() throws Exception {
    supervise("kill -9 $PPID", "").expect(137);
    assertThat(collect().expect(0).out()).contains("recovered");
  }

  @Test
  void actionlintAcceptsTheExampleAndKnowsTheInputs() throws Exception {
    List<String> lint = Sandbox.words(Needs.tool("deploy/bin/actionlint"));
    String example = Files.readString(ACTION.resolve("example-workflow.yml"));
    Files.createDirectory(box.work.resolve(".git"));
    box.write("deploy/action/action.yml", Files.readString(ACTION.resolve("action.yml")));
    box.write(".github/workflows/agent.yml", example);
    box.start(lint).finish().expect(0);
    box.write(".github/workflows/agent.yml", example.replace("policy:", "polisy:"));
    assertThat(box.start(lint).finish().expect(1).out()).contains("polisy");
  }
}
