package dev.docket.it.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.supervisor.drill.Audit;
import dev.docket.supervisor.drill.Finding;
import dev.docket.supervisor.drill.Scenario;
import dev.docket.supervisor.drill.Scenarios;
import dev.docket.supervisor.drill.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrillsIT extends SandboxTest {
  /** For each scenario, a change to the supervisor's arguments that takes away what it guards. */
  static Stream<Arguments> sabotage() {
    return Stream.of(
        Arguments.of("baseline", "s|^openai=.*|openai=http://127.0.0.1:$DEAD|", "answers"),
        Arguments.of("upstream-failure", "s|^status=503.*|delay=1ms|", "kinds of answer"),
        Arguments.of("circuit-breaker", "s|.*policy.toml|$LAX|", "answers"),
        Arguments.of("upstream-latency", "s|^delay=300ms|delay=300ms:0|", "delays in the ledger"),
        Arguments.of("rate-limit", "s|^3$|300|", "answers"),
        Arguments.of("ledger-pressure", "s|^30$|3000|", "the last answer"),
        Arguments.of("rollback", "s|^--rollback-on-breach|--snapshot|", "edited.txt on disk"),
        Arguments.of("supervisor-killed", "s|^recover|prices|", "the scenario runs to its end"),
        Arguments.of("response-cache", "s|^2$|0|", "hits"),
        Arguments.of("caps", "s|^0.01$|10|", "answers"),
        Arguments.of("unwritable-ledger", "s|^recover|prices|", "the scenario runs to its end"),
        Arguments.of("child-crash", "", "exit code"));
  }

  @Test
  void everyGameDayPhasePassesAndThePostMortemSaysHow() throws IOException {
    Json day = box.docket("game-day", "--json", "--out", "day").expect(0).json();
    assertThat(day.get("phases").items())
        .hasSize(9)
        .allMatch(
            phase -> phase.get("status").is("pass") && phase.get("checks").items().size() >= 6);
    assertThat(Sandbox.read(box.work.resolve("day/post-mortem.md")))
        .contains(
            "No phase failed",
            "## rollback: pass",
            "| edited.txt on disk | as it was | as it was | yes |");
    assertThat(box.docket("verify", "day").expect(0).out())
        .endsWith("9 verified, 0 not verified\n");
    box.docket("game-day", "--online").expect(43);
    assertThat(box.docket("game-day", "--phases", "rolback").expect(2).err())
        .contains("did you mean rollback?");
  }

  @Test
  void anOnlineGameDayUsesTheUsersProviderAndKey() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      box.environment.putAll(
          Map.of("OPENAI_BASE_URL", provider.url(), "OPENAI_API_KEY", "dummy-key-0123456789"));
      box.docket("game-day", "--online", "--max-usd", "1", "--phases", "baseline").expect(0);
      assertThat(provider.requests)
          .hasSize(3)
          .allMatch(request -> request.headers().get("authorization").endsWith("0123456789"));
    }
  }

  @Test
  void everySelfTestProbePasses() throws IOException {
    assertThat(box.docket("selftest").expect(0).out().lines())
        .hasSize(6)
        .allMatch(line -> line.startsWith("PASS"));
  }

  @ParameterizedTest
  @MethodSource("sabotage")
  void aDrillFailsWhenWhatItGuardsIsBroken(String name, String edit, String finding)
      throws IOException {
    assertThat(sabotage().map(arguments -> arguments.get()[0]))
        .containsExactlyInAnyOrderElementsOf(Scenarios.all().stream().map(Scenario::name).toList());
    String rewritten;
    try (StubServer dead = new StubServer((request, wire) -> wire.reset())) {
      // With nothing to edit, the break is a supervisor that swallows its child's exit code.
      rewritten =
          "for a; do shift; set -- \"$@\" \"$(printf %s \"$a\" | sed '"
              + edit.replace("$DEAD", Integer.toString(dead.port()))
                  .replace(
                      "$LAX",
                      box.write("lax.toml", "[resilience]\nbreaker_threshold = 0\n").toString())
              + "')\"; done; "
              + (edit.isEmpty() ? "\"$@\"; true" : "exec \"$@\"");
      Scenario.Outcome outcome = play(name, rewritten);
      assertThat(outcome.status()).isEqualTo("fail");
      assertThat(outcome.findings())
          .filteredOn(each -> !each.held())
          .extracting(Finding::what)
          .contains(finding);
    }
  }

  @Test
  void theAuditNoticesCallsThatOnlyOneSideCounted() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      Json count =
          box.docket("run", provider.as("openai"), "--", Sandbox.command("script-agent"))
              .expect(0)
              .json();
      Path receipt = box.directory().latestReceipt();
      assertThat(Audit.of(receipt, count, 6L)).hasSize(4).allMatch(Finding::held);
      assertThat(Audit.of(receipt, Json.object().put("attempts", 7).put("answered", 7), 7L))
          .filteredOn(Finding::held)
          .hasSize(1);
      Files.writeString(box.ledger(), "\n", StandardOpenOption.APPEND);
      assertThat(Audit.of(receipt, count, 6L).get(0).held()).isFalse();
    }
  }

  private Scenario.Outcome play(String name, String wrapper) throws IOException {
    Stage.Setting setting =
        new Stage.Setting(
            Sandbox.words("sh", "-c", wrapper, "-", Sandbox.command()),
            Sandbox.command("script-agent"),
            null,
            null);
    return Scenarios.named(List.of(name)).get(0).play(setting, box.work);
  }

  @Test
  void chaosIsReproducibleAuditedAndMarked() throws IOException {
    List<String> flags =
        List.of(
            "chaos",
            "--faults",
            "status=500:0.3,drop:0.1,reset:0.1,corrupt:0.2,slow=20ms:0.2,truncate:0.2",
            "--seed",
            "7",
            "--calls",
            "20");
    assertThat(box.docket(flags).expect(0).err())
        .contains("PASS  attempts in the ledger: expected 20, found 20", "this run was a test");
    List<Json> faults = box.events("x-docket.fault");
    assertThat(box.verifiedReceipt().get("ops").get("chaos_run")).isEqualTo(Json.TRUE);
    Files.delete(box.ledger());
    box.docket(flags).expect(0);
    assertThat(box.events("x-docket.fault")).hasSizeGreaterThan(8).isEqualTo(faults);
    box.docket("chaos", "--mode", "retry", "--max-usd", "0.01").expect(42);
    assertThat(box.docket("chaos", "--", "true").expect(0).err()).contains("SKIP");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"delay=fast", "status=200", "drop:1.5", "drop=3", "explode", "truncate=2"})
  void aMalformedFaultIsNamedBeforeTheRun(String part) throws IOException {
    assertThat(
            box.docket("run", "--fault-inject", "reset:0.1," + part, "--", "true").expect(2).err())
        .contains("\"" + part + "\"");
    assertThat(box.work).isEmptyDirectory();
  }

  @Test
  void loadKeepsRefusalsApartFromErrors() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      Json count =
          box.docket(
                  "run",
                  provider.as("openai"),
                  "--max-calls-per-minute",
                  "30",
                  "--",
                  Sandbox.command("load", "--calls", "50", "--report", "load.json"))
              .expect(0)
              .json();
      assertThat(count.get("answered").longOr(0)).isEqualTo(provider.requests.size()).isEqualTo(30);
      assertThat(count.get("refusals")).isEqualTo(Json.object().put("rate_limited", 20));
      assertThat(JsonReader.parse(Sandbox.read(box.work.resolve("load.json")))).isEqualTo(count);
      Json paced =
          box.docket(
                  "run",
                  provider.as("openai"),
                  "--faults",
                  "drop",
                  "--",
                  Sandbox.command("load", "--seconds", "1", "--rate", "4"))
              .expect(3)
              .json();
      assertThat(paced.get("attempts").longOr(0)).isBetween(1L, 4L);
    }
    box.docket("load").expect(2);
  }

  @Test
  void theDoctorNamesWhatIsWrongAndCreatesNothing() throws IOException {
    assertThat(box.docket("doctor").expect(0).out())
        .contains("PASS  docket-dir", "PASS  prices", "PASS  signing");
    assertThat(box.work).isEmptyDirectory();
    box.live().close();
    box.environment.put("OPENAI_BASE_URL", "not a url");
    assertThat(box.docket("doctor").expect(1).out()).contains("docket recover", "FAIL  upstreams");
  }
}
