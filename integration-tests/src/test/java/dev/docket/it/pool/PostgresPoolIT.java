package dev.docket.it.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Postgres;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresPoolIT extends PoolContract {
  private static Postgres postgres;

  @BeforeAll
  static void startServer() throws IOException {
    postgres = new Postgres();
  }

  @AfterAll
  static void stopServer() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @Override
  String store() {
    return "store = '" + postgres.url() + "'";
  }

  @Test
  void theBoundHoldsAcrossARestartOfTheServer() throws IOException {
    policy("3", "on_breach = 'deny'");
    start(8);
    answerUpTo = 100;
    CompletableFuture<Void> callers = callUntilRefused();
    Await.until("calls", () -> answered.get() > 100);
    postgres.crash();
    try {
      answerUpTo = Integer.MAX_VALUE;
      Await.until(
          "a refusal",
          () ->
              box.directory().ledgersByAge().stream()
                  .map(Sandbox::read)
                  .anyMatch(text -> text.contains("pool_unreachable")));
      assertThat(CALL.times(answered.get())).isLessThan(Money.of("3"));
    } finally {
      postgres.start();
    }
    callers.join();
    finishAll();
    assertThat(settledTotal())
        .isEqualTo(CALL.times(answered.get()))
        .isBetween(Money.of("3"), Money.of("3").plus(CALL.times(8)));
  }

  @Test
  void withoutItsStoreARunSpendsItsLeaseRefusesAndIsSettledLater() throws IOException {
    policy("10", "");
    start(1);
    runs.get(0).post(LiveRun.CHAT, BODY);
    postgres.crash();
    try {
      HttpResponse<String> answer;
      do {
        answer = runs.get(0).post(LiveRun.CHAT, BODY);
      } while (answer.statusCode() == 200);
      assertThat(answer.statusCode()).isEqualTo(503);
      assertThat(answer.body()).contains("pool_unreachable");
      List<Json> leases = box.events("x-docket.lease");
      Money granted = usd(leases.get(leases.size() - 1), "granted_usd");
      assertThat(CALL.times(answered.get())).isBetween(granted, granted.plus(CALL));
      runs.get(0).finish().expect(0);
      assertThat(Sandbox.disclosed(box.verifiedReceipt()))
          .contains("pool-unreachable", "pool-unsettled");
      assertThat(box.docket("recover").expect(1).err()).contains("stays counted");
      assertThat(box.docket("run", "-p", "pool.toml", "--", "true").expect(43).err())
          .contains("cannot use the pool store");
    } finally {
      postgres.start();
    }
    box.docket("recover").expect(0);
    assertThat(settledTotal()).isEqualTo(CALL.times(answered.get()));
  }

  @Test
  void thePasswordReachesNoRecordMessageOrChild() throws IOException {
    policy("1", "");
    Result fromVariable = box.docket("run", "-p", "pool.toml", "--", "env").expect(0);
    assertThat(fromVariable.out()).contains("DOCKET_POOL=" + name).doesNotContain("PASSWORD");

    box.environment.remove("DOCKET_POOL_PASSWORD");
    String encoded = URLEncoder.encode(Postgres.PASSWORD, UTF_8);
    String policy = Sandbox.read(box.work.resolve("pool.toml"));
    Map<String, Integer> exits = Map.of(encoded, 0, encoded + "x", 43, Postgres.PASSWORD, 43);
    for (Map.Entry<String, Integer> each : exits.entrySet()) {
      box.write("pool.toml", policy.replace("docket@", "docket:" + each.getKey() + "@"));
      Result result = box.docket("run", "-p", "pool.toml", "--", "env").expect(each.getValue());
      assertThat(result.out() + result.err()).doesNotContain("s3cr", "Pa55");
    }
    Result flag =
        box.docket("pool", "--pool-store", postgres.url() + "?password=" + encoded).expect(2);
    assertThat(flag.err()).contains("DOCKET_POOL_PASSWORD").doesNotContain("s3cr");
    assertThat(box.everythingStored()).doesNotContain("s3cr", "Pa55");
  }

  @Test
  void periodsGoByTheStoresClockAlone() throws IOException {
    // A schema whose own function stands before the server's clock.
    String clock =
        "CREATE OR REPLACE FUNCTION past.clock_timestamp() RETURNS timestamptz LANGUAGE sql"
            + " RETURN timestamptz '%s'";
    postgres.execute("CREATE SCHEMA past; " + clock.replace("%s", "2020-02-29 23:59:00Z"));
    policy("0.02", "on_breach = 'deny'");
    box.write(
        "pool.toml",
        Sandbox.read(box.work.resolve("pool.toml"))
            .replace("/postgres'", "/postgres?currentSchema=past,pg_catalog'"));
    start(1);
    callUntilRefused().join();
    assertThat(answered).hasValue(4);
    assertThat(runs.get(0).post(LiveRun.CHAT, BODY).body())
        .contains("afresh at 2020-03-01T00:00:00Z");

    postgres.execute(clock.replace("%s", "2020-03-01 00:00:00Z"));
    Await.until("a call to go", () -> runs.get(0).post(LiveRun.CHAT, BODY).statusCode() == 200);
    finishAll();
    assertThat(usd(pool(), "spent_usd")).isEqualTo(CALL);
    box.environment.merge("PATH", ":" + Needs.program("node").getParent(), String::concat);
    box.docket("verify", "--impl=node").expect(0);
  }

  @Test
  void aNewerSchemaIsRefused() throws IOException {
    policy("1", "");
    pool("--max-usd=1", "--period=month");
    postgres.execute("UPDATE docket_schema SET version = version + 1");
    try {
      assertThat(box.docket("pool", "-p", "pool.toml").expect(43).err()).contains("newer Docket");
    } finally {
      postgres.execute("UPDATE docket_schema SET version = version - 1");
    }
  }
}
