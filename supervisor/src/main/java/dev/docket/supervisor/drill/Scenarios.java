package dev.docket.supervisor.drill;

import dev.docket.gateway.admission.LedgerGuard;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Spelling;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The scenarios that the game day, the self-test and the chaos run share. */
public final class Scenarios {
  private static final String NO_BREAKER = "[resilience]\nbreaker_threshold = 0\n";

  private static final Scenario BASELINE =
      new Scenario(
          "baseline", "Nothing: three calls are forwarded and billed.", Scenarios::baseline);
  private static final Scenario FAILURE =
      new Scenario(
          "upstream-failure",
          "Errors, dropped and reset connections, and cut answers.",
          Scenarios::upstreamFailure);
  private static final Scenario BREAKER =
      new Scenario(
          "circuit-breaker",
          "Every call fails, until the breaker opens.",
          Scenarios::circuitBreaker);

  public static final List<Scenario> GAME_DAY =
      List.of(
          BASELINE,
          FAILURE,
          BREAKER,
          new Scenario("upstream-latency", "Every call is delayed by 300 ms.", Scenarios::latency),
          new Scenario(
              "rate-limit", "Five calls against a limit of three a minute.", Scenarios::rateLimit),
          new Scenario(
              "ledger-pressure",
              "Calls go on until the ledger reaches 30 events.",
              Scenarios::ledgerPressure),
          new Scenario(
              "rollback", "Files are changed, and then a cap is crossed.", Scenarios::rollback),
          new Scenario(
              "supervisor-killed",
              "The supervisor is killed outright, and the run is recovered.",
              Scenarios::killed),
          new Scenario(
              "response-cache",
              "One request is repeated past the cache's ceiling of two hits.",
              Scenarios::cache));

  public static final List<Scenario> SELF_TEST =
      List.of(
          BASELINE,
          new Scenario("caps", "Calls go on past a cap of one cent.", Scenarios::caps),
          BREAKER,
          FAILURE,
          new Scenario(
              "unwritable-ledger",
              "The ledger stops taking writes, under --fail-fast-evidence.",
              Scenarios::unwritable),
          new Scenario("child-crash", "The agent dies with exit code 3.", Scenarios::childCrash));

  private Scenarios() {}

  public static List<Scenario> all() {
    return Stream.concat(GAME_DAY.stream(), SELF_TEST.stream()).distinct().toList();
  }

  /**
   * The scenarios with these names.
   *
   * @throws BadInputException if there is none of some name
   */
  public static List<Scenario> named(List<String> names) {
    List<String> known = all().stream().map(Scenario::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new BadInputException(
            "there is no scenario "
                + name
                + Spelling.suggest(name, known)
                + " They are "
                + String.join(", ", known));
      }
    }
    return all().stream().filter(scenario -> names.contains(scenario.name())).toList();
  }

  private static void baseline(Stage stage) throws IOException {
    stage.start("");
    stage.expect("readiness", 200, stage.readiness());
    stage.expect("answers", "[200, 200, 200]", stage.call(3));
    stage.expect("exit code", 0, stage.finish(0));
    stage.expect("calls with reported usage", 3, stage.receipt("totals.usage_reported_calls"));
  }

  private static void caps(Stage stage) throws IOException {
    stage.start("", "--max-usd", "0.01", "--on-breach", "deny");
    stage.expect("answers", "[200, 200, max_usd, max_usd]", stage.call(4));
    stage.expect("exit code", ExitCode.CAP_CROSSED, stage.finish(0));
    stage.expect("spend", "0.011000", stage.receipt("totals.cost_usd"));
  }

  private static void upstreamFailure(Stage stage) throws IOException {
    stage.start(
        NO_BREAKER,
        "--fault-inject",
        "status=503:0.25,drop:0.15,reset:0.15,truncate=0.5:0.3",
        "--fault-seed",
        "1");
    stage.expect("kinds of answer", "[200, 503, broken]", new TreeSet<>(stage.call(16)));
    stage.expect("exit code", 0, stage.finish(0));
    stage.expect("the receipt says that it was a test", true, stage.receipt("ops.chaos_run"));
  }

  private static void circuitBreaker(Stage stage) throws IOException {
    stage.start(
        "[resilience]\nbreaker_threshold = 3\nbreaker_cooldown_seconds = 300\n",
        "--fault-inject",
        "status=500");
    stage.expect("answers", "[500, 500, 500, breaker_open, breaker_open]", stage.call(5));
    stage.expect("readiness", 503, stage.readiness());
    stage.finish(0);
    stage.expect(
        "the breaker's state in the receipt",
        "open",
        stage.receipt("ops.circuit_breaker.openai.state"));
  }

  private static void latency(Stage stage) throws IOException {
    stage.start("", "--fault-inject", "delay=300ms");
    stage.expect("answers", "[200, 200, 200]", stage.call(3));
    stage.finish(0);
    stage.expectBetween(
        "median latency in the receipt, in ms",
        300,
        Long.MAX_VALUE,
        stage.receipt("latency.p50_ms").longOr(0));
    stage.expect("delays in the ledger", 3, stage.receipt("event_counts").get("x-docket.fault"));
  }

  private static void rateLimit(Stage stage) throws IOException {
    stage.start("", "--max-calls-per-minute", "3");
    stage.expect("answers", "[200, 200, 200, rate_limited]", stage.call(4));
    stage.expectBetween("seconds in Retry-After", 1, 60, stage.ask("Once more.").retryAfter());
    stage.expect("exit code", 0, stage.finish(0));
  }

  private static void ledgerPressure(Stage stage) throws IOException {
    stage.start("", "--max-events", "30");
    List<String> outcomes = new ArrayList<>();
    while (outcomes.size() < 20 && outcomes.stream().allMatch("200"::equals)) {
      outcomes.addAll(stage.call(1));
    }
    stage.expect("the last answer", LedgerGuard.EVENTS, outcomes.get(outcomes.size() - 1));
    stage.expect(
        "exit code",
        ExitCode.CAP_CROSSED,
        outcomes.contains(LedgerGuard.EVENTS) ? stage.awaitStop() : stage.finish(0));
    stage.expectBetween("events in the ledger", 20, 30, stage.receipt("ledger.events").longOr(0));
  }

  private static void rollback(Stage stage) throws IOException {
    Map<String, String> seeded = Map.of("edited.txt", "as it was", "deleted.txt", "still wanted");
    for (Map.Entry<String, String> file : seeded.entrySet()) {
      Files.writeString(stage.work().resolve(file.getKey()), file.getValue());
    }
    stage.start("", "--rollback-on-breach", "--max-calls", "1");
    Files.writeString(stage.work().resolve("edited.txt"), "ruined\n");
    Files.delete(stage.work().resolve("deleted.txt"));
    Files.writeString(stage.work().resolve("added.txt"), "litter\n");
    stage.expect("answers", "[200, max_model_calls]", stage.call(2));
    stage.expect("exit code", ExitCode.CAP_CROSSED, stage.awaitStop());
    for (String name : List.of("edited.txt", "deleted.txt", "added.txt")) {
      Path file = stage.work().resolve(name);
      stage.expect(
          name + " on disk",
          seeded.getOrDefault(name, "gone"),
          Files.exists(file) ? Files.readString(file) : "gone");
    }
    stage.expect(
        "files that the receipt says were restored", 3, stage.receipt("ops.rollback.restored"));
    stage.expect(
        "rollback events in the ledger",
        1,
        stage.receipt("event_counts").get("x-docket.rollback-applied"));
  }

  private static void killed(Stage stage) throws IOException {
    stage.start("");
    stage.expect("answers", "[200, 200, 200]", stage.call(3));
    stage.kill();
    stage.expect("a call with no supervisor", "[broken]", stage.call(1));
    stage.expect("exit code of docket recover", 0, stage.recover());
    stage.expect(
        "the receipt says that it was recovered", true, stage.receipt("session.recovered"));
    stage.expect("calls with reported usage", 3, stage.receipt("totals.usage_reported_calls"));
  }

  private static void cache(Stage stage) throws IOException {
    stage.start("", "--cache-max-hits", "2");
    List<GatewayClient.Answer> answers =
        Stream.generate(() -> stage.ask("Reply with one word.")).limit(5).toList();
    stage.expect("answers", "[200]", answers.stream().map(Stage::outcome).distinct().toList());
    stage.expect(
        "a hit is the first answer again",
        true,
        answers.get(2).body().equals(answers.get(0).body()));
    stage.finish(0);
    stage.expect("hits", 2, stage.receipt("cache.hits"));
    stage.expect("billed calls", 3, stage.receipt("totals.calls"));
    stage.expect("the ceiling is recorded", true, stage.receipt("cache.hits_ceiling_reached"));
  }

  /** A limit on the size of its files makes the supervisor's writes fail as a full disk would. */
  private static void unwritable(Stage stage) throws IOException {
    if (!Files.isExecutable(Path.of("/bin/sh"))) {
      throw new UnsupportedOperationException("it needs /bin/sh to limit the size of files");
    }
    stage.start(
        List.of("/bin/sh", "-c", "ulimit -f 80 && exec \"$@\"", "sh"),
        "[caps]\ngrace_seconds = 0.2\n",
        "--fail-fast-evidence");
    long answered = 0;
    while (answered < 200 && stage.call(1).contains("200")) {
      answered++;
    }
    stage.expectBetween("calls answered before the ledger was full", 1, 199, answered);
    stage.expect(
        "exit code", ExitCode.INTERNAL, answered < 200 ? stage.awaitStop() : stage.finish(0));
    stage.expect("the run says what to do", true, stage.log().contains("docket recover"));
    stage.expect("exit code of docket recover", 0, stage.recover());
  }

  private static void childCrash(Stage stage) throws IOException {
    stage.start("");
    stage.expect("answers", "[200]", stage.call(1));
    stage.expect("exit code", 3, stage.finish(3));
    stage.expect("exit code in the receipt", 3, stage.receipt("session.exit_code"));
  }
}
