package dev.docket.it.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LocalPoolIT extends PoolContract {
  @Override
  String store() {
    return "";
  }

  @Test
  void aHardCapNeverPassesThePool() throws IOException {
    policy("0.5", "on_breach = 'deny'\nhard = true");
    // A provider that keeps to the output limit, which a hard cap may lower.
    provider.close();
    provider =
        new StubServer(
            (request, wire) ->
                wire.json(
                    200, StubServer.chatAnswer(1000, request.json().get("max_tokens").longOr(0))));
    start(3);
    callUntilRefused().join();
    finishAll();
    assertThat(settledTotal()).isBetween(Money.of("0.48"), Money.of("0.5"));
  }

  @Test
  void anIdleRunGivesWayAndASpentPoolStopsTheRun() throws IOException {
    policy("0.2", "");
    start(2);
    runs.get(0).post(LiveRun.CHAT, BODY);
    HttpResponse<String> answer;
    do {
      answer = runs.get(1).post(LiveRun.CHAT, BODY);
    } while (answer.statusCode() == 200);
    assertThat(answer.statusCode()).isEqualTo(402);
    assertThat(runs.get(1).supervisor.await().expect(42).toString())
        .contains("reached its cap pool");
    runs.get(0).finish().expect(0);
    assertThat(settledTotal()).isEqualTo(CALL.times(37));
  }

  @Test
  void aRunThatIsOnlyRefusedGoesOnWhenThePoolHasRoomAgain() throws IOException {
    policy("0", "on_breach = 'deny'\nmax_model_calls = 1");
    start(1);
    assertThat(runs.get(0).post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(402);
    pool("--max-usd=1");
    Await.until("a call to go", () -> runs.get(0).post(LiveRun.CHAT, BODY).statusCode() == 200);
    assertThat(box.docket("run", "-p", "pool.toml", "--", "true").expect(43).err())
        .contains("allows $1.00 a month, but this policy says $0.00 a month");
    assertThat(runs.get(0).post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(402);
    assertThat(runs.get(0).finish().expect(42).toString()).contains("its cap max_model_calls");
  }

  @Test
  void anOperatorSettlesALeaseAndTheLedgerStillCorrectsIt() throws IOException {
    policy("10", "");
    start(1);
    runs.get(0).post(LiveRun.CHAT, BODY);
    runs.get(0).supervisor.kill();
    String run = pool().get("leases").items().get(0).get("run").textOr("");
    Await.until(
        "the run to be taken for silent",
        () -> {
          Await.pause(2000);
          return pool().get("leases").items().get(0).get("silent").isTrue();
        });
    Json settled = pool("--settle", run, "--spent=0.25");
    assertThat(usd(settled, "left_usd")).isEqualTo(Money.of("9.75"));
    box.docket("recover").expect(0);
    assertThat(settledTotal()).isEqualTo(CALL);
  }

  @Test
  void serveMcpAndTheJavaAgentDrawOnAPoolByName() throws IOException {
    box.docket("pool", "Team", "--max-usd=5", "--period=week").expect(0);
    try (Running serve = box.start(Sandbox.command("serve", "--pool=team"))) {
      Await.until(
          "a lease",
          () -> Sandbox.read(box.home.resolve(".docket/pools/team.json")).contains("granted"));
      serve.process().destroy();
      serve.await();
    }
    try (Running mcp =
        box.start(
            Sandbox.command(
                "mcp", "--pool=team", "--docket-dir=.docket", "--", "sh", "-c", "env >&2; cat"))) {
      String call = "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'t'}}\n";
      mcp.process().getOutputStream().write(LiveRun.json(call).getBytes(UTF_8));
      mcp.process().getOutputStream().flush();
      mcp.firstLine();
      assertThat(mcp.finish().err()).contains("HOME=").doesNotContain("DOCKET_POOL_PASSWORD");
    }
    box.start(
            Sandbox.words(
                Sandbox.JAVA,
                "-javaagent:" + Sandbox.JAR + "=pool=team",
                "-cp",
                Sandbox.classPath(),
                Parent.class.getName()))
        .finish()
        .expect(0);
    assertThat(Sandbox.read(box.work.resolve("child.txt")))
        .contains("DOCKET_POOL=team")
        .doesNotContain("PASSWORD");
    Await.until(
        "three receipts",
        () ->
            DocketDirectory.list(box.directory().receipts(), DocketDirectory.RECEIPT_SUFFIX).size()
                == 3);
    for (Path receipt :
        DocketDirectory.list(box.directory().receipts(), DocketDirectory.RECEIPT_SUFFIX)) {
      assertThat(JsonReader.parse(Sandbox.read(receipt)).get("ops").get("pool").get("name").text())
          .isEqualTo("team");
    }
    assertThat(box.docket("pool").expect(0).out())
        .contains("pool team: $5.00 a week", "left      $5.00");
  }

  @Test
  void aResumedServerCountsOnceAndOutlastsASpentPool() throws IOException {
    box.docket("pool", "team", "--max-usd=0.01", "--period=month").expect(0);
    assertThat(callInOneLife(false)).isEqualTo(200);
    assertThat(callInOneLife(false)).isEqualTo(200);
    assertThat(callInOneLife(true)).isEqualTo(402);
    Json raised = box.docket("pool", "team", "--max-usd=1", "--json").expect(0).json();
    assertThat(usd(raised, "spent_usd")).isEqualTo(CALL.times(2));
    assertThat(usd(raised, "leased_usd")).isEqualTo(Money.ZERO);
    assertThat(callInOneLife(false)).isEqualTo(200);
  }

  /** Resumes a server for one call. It is then killed, unless the pool stops it. */
  private int callInOneLife(boolean stopped) throws IOException {
    try (Running server =
        box.start(Sandbox.command("serve", "--resume", "--pool=team", provider.as("openai")))) {
      HttpRequest call =
          HttpRequest.newBuilder(URI.create(server.firstLine().split("=", 2)[1] + LiveRun.CHAT))
              .POST(HttpRequest.BodyPublishers.ofString(BODY))
              .build();
      int status =
          LiveRun.HTTP.sendAsync(call, HttpResponse.BodyHandlers.discarding()).join().statusCode();
      if (stopped) {
        server.await().expect(42);
      }
      return status;
    }
  }

  /** An application that starts a child. */
  public static final class Parent {
    private Parent() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
      new ProcessBuilder("env").redirectOutput(new File("child.txt")).start().waitFor();
    }
  }

  @Test
  void aRunThatMakesNoCallsReturnsItsLease() throws IOException {
    policy("10", "");
    start(1);
    assertThat(runs.get(0).post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(200);

    assertThat(Sandbox.read(box.home.resolve(".docket/pools/" + name + ".json")))
        .doesNotContain("\"leases\":{}");
    Await.until(
        "the lease to be returned",
        () -> {
          Await.pause(3000);
          return pool().get("leases").items().isEmpty();
        });
    assertThat(usd(pool(), "left_usd")).isEqualTo(Money.of("9.9945"));
    assertThat(runs.get(0).post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(200);
    runs.get(0).finish().expect(0);
    assertThat(usd(pool(), "spent_usd")).isEqualTo(CALL.plus(CALL));
  }

  @Test
  void badInputNamesItsCause() throws IOException {
    box.docket("pool", "team", "--max-usd=1", "--period=day").expect(0);
    assertThat(box.docket("pool", "taem").expect(43).err()).contains("did you mean team?");
    assertThat(box.docket("run", "--pool=typo", "--", "true").expect(43).err())
        .contains("there is no pool typo")
        .doesNotContain("did you mean");
    assertThat(box.docket("run", "--pool=../x", "--", "true").expect(2).err())
        .contains("must be a name");
    box.write("nameless.toml", "[pool]\nmax_usd = 1\n");
    assertThat(box.docket("run", "-p", "nameless.toml", "--", "true").expect(43).err())
        .contains("has no name");
    policy("1", "");
    assertThat(
            box.docket(
                    "run",
                    "-p",
                    "pool.toml",
                    "--",
                    Sandbox.command("run", "-p", "pool.toml", "--", "true"))
                .expect(43)
                .err())
        .contains("would count twice");
    Files.writeString(box.home.resolve(".docket/pools/" + name + ".json"), "");
    assertThat(box.docket("run", "-p", "pool.toml", "--", "true").expect(43).err())
        .contains("is damaged");
  }
}
