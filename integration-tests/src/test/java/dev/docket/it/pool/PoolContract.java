package dev.docket.it.pool;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Postgres;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a pool does on either store. Every call costs $0.0055. */
abstract class PoolContract {
  static final Money CALL = Money.of("0.0055");
  static final String BODY = LiveRun.chat("'max_tokens':400");

  final AtomicInteger answered = new AtomicInteger();
  final List<LiveRun> runs = new ArrayList<>();
  final String name = "p" + UUID.randomUUID();
  Sandbox box;
  StubServer provider;

  /** Lets a test stop the provider's answers part of the way. */
  volatile int answerUpTo = Integer.MAX_VALUE;

  /** The policy's line that names the store. */
  abstract String store();

  @BeforeEach
  void open(@TempDir Path root) throws IOException {
    box = new Sandbox(root);
    box.environment.put("DOCKET_POOL_PASSWORD", Postgres.PASSWORD);
    provider =
        new StubServer(
            (request, wire) -> {
              int number = answered.incrementAndGet();
              Await.until("leave to answer", () -> number <= answerUpTo);
              wire.json(200, StubServer.chatAnswer(1000, 200));
            });
  }

  @AfterEach
  void close() throws IOException {
    answerUpTo = Integer.MAX_VALUE;
    runs.forEach(LiveRun::close);
    provider.close();
  }

  void policy(String max, String caps) throws IOException {
    box.write(
        "pool.toml",
        String.format(
            "[pool]%nname = '%s'%nmax_usd = %s%nperiod = 'month'%n%s%n[caps]%n%s%n",
            name, max, store(), caps));
  }

  void start(int supervisors) throws IOException {
    List<Running> started = new ArrayList<>();
    for (int i = 0; i < supervisors; i++) {
      started.add(
          box.start(
              Sandbox.command(
                  "run",
                  "-p",
                  "pool.toml",
                  provider.as("openai"),
                  "--",
                  "sh",
                  "-c",
                  "echo $DOCKET_PROXY_URL; exec cat")));
    }
    started.forEach(running -> runs.add(new LiveRun(running)));
  }

  /** Four callers for each run, which go on until they are refused for good or it is gone. */
  CompletableFuture<Void> callUntilRefused() {
    return CompletableFuture.allOf(
            runs.stream()
                .flatMap(run -> Collections.nCopies(4, run).stream())
                .map(
                    run ->
                        CompletableFuture.runAsync(
                            () -> callUntilRefused(run), work -> new Thread(work).start()))
                .toArray(CompletableFuture<?>[]::new))
        .orTimeout(3, TimeUnit.MINUTES);
  }

  private static void callUntilRefused(LiveRun run) {
    try {
      HttpResponse<String> answer;
      do {
        answer = run.post(LiveRun.CHAT, BODY);
        Await.pause(answer.statusCode() == 200 ? 0 : 50);
      } while (answer.statusCode() == 200 || answer.body().contains("pool_unreachable"));
      assertThat(answer.body()).containsAnyOf("is spent", "no room", "pool_held");
    } catch (CompletionException e) {
      Await.until("the run to be gone: " + e, () -> !run.supervisor.process().isAlive());
    }
  }

  Json pool(Object... flags) {
    try {
      return box.docket("pool", "-p", "pool.toml", "--json", List.of(flags)).expect(0).json();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Money usd(Json holder, String member) {
    return Money.of(holder.get(member).textOr(""));
  }

  void finishAll() throws IOException {
    for (LiveRun run : runs) {
      run.supervisor.process().getOutputStream().close();
    }
    runs.forEach(run -> run.supervisor.await());
  }

  /** The pool's total, once it is seen to be the sum of receipts that verify. */
  @CanIgnoreReturnValue
  Money settledTotal() throws IOException {
    box.docket("verify", ".docket").expect(0);
    List<Path> receipts =
        DocketDirectory.list(box.directory().receipts(), DocketDirectory.RECEIPT_SUFFIX);
    assertThat(receipts).hasSize(runs.size());
    Money sum =
        receipts.stream()
            .map(file -> usd(JsonReader.parse(Sandbox.read(file)).get("totals"), "cost_usd"))
            .reduce(Money.ZERO, Money::plus);
    Json pool = pool();
    assertThat(usd(pool, "spent_usd")).isEqualTo(sum);
    assertThat(usd(pool, "leased_usd")).isEqualTo(Money.ZERO);
    assertThat(box.everythingStored()).doesNotContain(Postgres.PASSWORD);
    return sum;
  }

  @Test
  void eightSupervisorsSpendThePoolAndPassItByAtMostOneCallEach() throws IOException {
    policy("3", "on_breach = 'deny'");
    start(8);
    callUntilRefused().join();
    finishAll();
    assertThat(settledTotal())
        .isEqualTo(CALL.times(answered.get()))
        .isBetween(Money.of("3"), Money.of("3").plus(CALL.times(8)));
  }

  @Test
  void aKilledSupervisorsSliceStaysCountedUntilItIsRecovered() throws IOException {
    policy("3", "on_breach = 'deny'");
    start(8);
    answerUpTo = 100;
    CompletableFuture<Void> callers = callUntilRefused();
    Await.until("every caller to be in flight", () -> answered.get() == 132);
    runs.get(0).supervisor.kill();
    answerUpTo = Integer.MAX_VALUE;
    callers.join();
    finishAll();
    Money bound = Money.of("3").plus(CALL.times(8));
    assertThat(CALL.times(answered.get())).isBetween(Money.of("2.5"), bound);
    assertThat(pool().get("leases").items()).hasSize(1);

    assertThat(box.docket("recover").expect(0).out()).contains("has settled the run");
    assertThat(settledTotal()).isLessThanOrEqualTo(bound);
    assertThat(box.docket("recover").expect(0).out()).contains("Nothing to recover");
  }
}
