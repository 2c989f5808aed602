package dev.docket.it.rotate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.agent.Jvm;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that moves from ledger to ledger loses no call, and bills none twice. */
class RotationIT extends SandboxTest {
  private static final String BODY = LiveRun.chat("");

  private final CountDownLatch release = new CountDownLatch(1);
  private StubServer provider;

  @BeforeEach
  void startProvider() throws IOException {
    provider =
        new StubServer(
            (request, wire) -> {
              if (request.text().contains("slow")) {
                release.await();
              }
              wire.json(200, StubServer.chatAnswer(1000, 200));
            });
  }

  @AfterEach
  void stopProvider() throws IOException {
    release.countDown();
    provider.close();
  }

  private List<Path> receiptFiles() {
    return DocketDirectory.list(box.directory().receipts(), DocketDirectory.RECEIPT_SUFFIX);
  }

  private List<Json> segments() {
    return receiptFiles().stream()
        .map(file -> JsonReader.parse(Sandbox.read(file)))
        .sorted(Comparator.comparing(receipt -> Series.of(receipt).number()))
        .toList();
  }

  private void awaitRotations(int more) {
    int wanted = receiptFiles().size() + more;
    Await.until(more + " rotations", () -> receiptFiles().size() >= wanted);
  }

  private Path ledgerOf(Json receipt) {
    return box.directory().ledger(receipt.get("session").get("id").textOr(""));
  }

  private Path fileOf(Json receipt) {
    return box.directory().receipt(receipt.get("docket_number").textOr(""));
  }

  private List<Json> allEvents(String type) {
    return segments().stream()
        .flatMap(receipt -> Sandbox.read(ledgerOf(receipt)).lines())
        .map(JsonReader::parse)
        .filter(event -> event.get("type").is(type))
        .map(event -> event.get("data"))
        .toList();
  }

  private List<Long> verifiedCalls() throws IOException {
    box.docket("verify", ".docket").expect(0);
    return allEvents("model.response").stream().map(call -> call.get("call").longOr(-1)).toList();
  }

  private CompletableFuture<HttpResponse<String>> slowCall(LiveRun run) {
    int before = provider.requests.size();
    CompletableFuture<HttpResponse<String>> answer =
        run.send(run.request(LiveRun.CHAT, LiveRun.chat("'user':'slow'")));
    Await.until("the slow call", () -> provider.requests.size() > before);
    return answer;
  }

  @Test
  void underLoadEveryCallIsInExactlyOneSegment() throws Exception {
    AtomicBoolean going = new AtomicBoolean(true);
    AtomicLong answered = new AtomicLong(1);
    ExecutorService callers = Executors.newFixedThreadPool(8);
    Result result;
    try (LiveRun run = box.live(provider.as("openai"), "--rotate=200ms", "--max-usd=100000")) {
      CompletableFuture<HttpResponse<String>> slow = slowCall(run);
      Runnable caller =
          () -> {
            while (going.get()) {
              assertThat(run.post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(200);
              answered.incrementAndGet();
              Await.pause(2);
            }
          };
      List<CompletableFuture<Void>> load =
          Stream.generate(() -> CompletableFuture.runAsync(caller, callers)).limit(8).toList();
      awaitRotations(20);
      box.docket("verify", ".docket").expect(0);
      assertThat(box.docket("recover").expect(0).out()).doesNotContain("recovered");
      going.set(false);
      load.forEach(CompletableFuture::join);
      release.countDown();
      assertThat(slow.join().statusCode()).isEqualTo(200);
      awaitRotations(2);
      assertThat(box.docket("watch", "--once").expect(0).out())
          .contains("running", Printable.count(answered.get(), "call") + " and");
      result = run.finish().expect(0);
    } finally {
      going.set(false);
      callers.shutdown();
    }
    assertThat(verifiedCalls())
        .doesNotHaveDuplicates()
        .hasSize((int) answered.get())
        .hasSameSizeAs(provider.requests);
    Money total = Money.of("0.0055").times(answered.get());
    assertThat(result.err()).contains("the run has spent " + total);
    assertThat(box.docket("ls").out()).contains("Total: " + total, "rotated");
    assertThat(box.docket("report").out())
        .contains("one segment of a rotated run. Up to its end: " + total);
    assertThat(
            box.docket(
                    "diff",
                    fileOf(segments().get(0)),
                    box.directory().latestReceipt(),
                    "--fail-over=10")
                .expect(43)
                .err())
        .contains("rotated run");
    assertThat(box.docket("ls", "--by=label", "--json").json().items().get(0).get("runs").longOr(0))
        .isOne();
    assertThat(Series.through(box.verifiedReceipt()).usd()).isEqualTo(total);
  }

  @Test
  void aRunIsSeenToBeGoingWheneverItRotates() throws Exception {
    try (LiveRun run = box.live("--rotate=100ms")) {
      String name =
          Series.runOf(LedgerReader.firstEvent(box.directory().ledgersByAge().get(0)).get("data"));
      // Other runs' ledgers make each look long enough for a rotation to fall within it.
      for (int other = 0; other < 3000; other++) {
        Files.writeString(box.directory().ledger("0" + other), "{}\n");
      }
      for (int look = 0; look < 60; look++) {
        assertThat(Series.isGoing(box.directory().runs(), name)).isTrue();
      }
      run.finish().expect(0);

      assertThat(Series.isGoing(box.directory().runs(), name)).isFalse();
    }
  }

  @Test
  void bothVerifiersAcceptEachSegmentAndTheCacheStartsEmpty() throws Exception {
    Path node = Needs.program("node");
    try (LiveRun run =
        box.live(provider.as("openai"), "--max-events=24", "--rotate=1d", "--cache")) {
      CompletableFuture<HttpResponse<String>> slow = slowCall(run);
      for (int i = 0; i < 12; i++) {
        assertThat(run.post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(200);
      }
      release.countDown();
      assertThat(slow.join().statusCode()).isEqualTo(200);
      run.finish().expect(0);
    }
    assertThat(segments())
        .hasSizeGreaterThan(1)
        .allSatisfy(
            receipt ->
                assertThat(receipt.get("ledger").get("events").longOr(99)).isLessThanOrEqualTo(24));
    assertThat(verifiedCalls()).hasSize(segments().size() + 1);
    assertThat(allEvents("model.cache_hit")).isNotEmpty();
    for (Json receipt : segments()) {
      box.start(
              Sandbox.words(
                  node,
                  Needs.ROOT.resolve("verify/src/main/js/verify.mjs"),
                  fileOf(receipt),
                  "--ledger",
                  ledgerOf(receipt)))
          .finish()
          .expect(0);
    }
  }

  @Test
  void aCapRunsOnAndAMissingSegmentIsFound() throws Exception {
    try (LiveRun run =
        box.live(provider.as("openai"), "--rotate=300ms", "--max-usd=0.01", "--on-breach=deny")) {
      for (int i = 0; i < 2; i++) {
        assertThat(run.post(LiveRun.CHAT, BODY).statusCode()).isEqualTo(200);
        awaitRotations(2);
      }
      assertThat(run.post(LiveRun.CHAT, BODY).body()).contains("max_usd");
      run.finish().expect(42);
    }
    assertThat(verifiedCalls()).hasSize(2);
    List<Json> all = segments();
    for (Json lost : List.of(all.get(0), all.get(2), all.get(all.size() - 1))) {
      Path aside = Files.move(fileOf(lost), temp.resolve("aside"));
      Files.deleteIfExists(box.directory().latestReceipt());
      assertThat(box.docket("verify", ".docket").expect(1).out())
          .contains(
              "segment "
                  + Series.of(lost).number()
                  + " of its run, "
                  + lost.get("docket_number").text());
      Files.move(aside, fileOf(lost));
    }
  }

  @Test
  void aCarriedCallIsBilledOnceAfterAKillAndThePoolAgrees() throws Exception {
    box.write("pool.toml", "[pool]\nname = 'team'\nmax_usd = 100\nperiod = 'month'\n");
    try (LiveRun run = box.live(provider.as("openai"), "--rotate=300ms", "-p", "pool.toml")) {
      run.post(LiveRun.CHAT, BODY);
      CompletableFuture<?> unused = slowCall(run);
      awaitRotations(3);
    }
    box.docket("recover").expect(0);
    assertThat(verifiedCalls()).containsExactly(1L, 2L);
    Json last = box.verifiedReceipt();
    assertThat(last.get("totals").get("usage_estimated_calls").longOr(0)).isOne();
    assertThat(box.docket("pool", "-p", "pool.toml").expect(0).out())
        .contains(Series.through(last).usd().spelled());
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 2})
  void aRotationCutInTwoIsFinishedByRecovery(int linesKept) throws Exception {
    try (LiveRun run = box.live(provider.as("openai"), "--rotate=1d", "--max-events=30")) {
      CompletableFuture<?> unused = slowCall(run);
      while (DocketDirectory.list(box.directory().runs(), ".jsonl").size() < 2) {
        run.post(LiveRun.CHAT, BODY);
      }
      awaitRotations(1 - receiptFiles().size());
    }
    Json first = segments().get(0);
    Path next = Series.of(first).nextLedger(ledgerOf(first));
    List<String> lines = Files.readAllLines(next);
    Files.delete(fileOf(first));
    Files.delete(next);
    if (linesKept >= 0) {
      Files.write(next, lines.subList(0, linesKept));
    }
    box.docket("recover").expect(0);
    assertThat(verifiedCalls()).doesNotHaveDuplicates().contains(1L);
    assertThat(segments()).hasSize(2);
  }

  @Test
  void theLastSegmentUndoesTheWholeRun() throws Exception {
    Path file = box.write("notes.txt", "before");
    try (LiveRun run = box.live("--rotate=200ms", "--snapshot")) {
      Files.writeString(file, "after");
      awaitRotations(2);
      run.finish().expect(0);
    }
    assertThat(box.docket("restore", fileOf(segments().get(0))).err()).contains("last segment");
    box.docket("restore", "--apply").expect(0);
    assertThat(file).hasContent("before");
  }

  @Test
  void aResumedServerKeepsItsSpend() throws Exception {
    List<String> serve =
        Sandbox.command("serve", "--resume", provider.as("openai"), "--max-calls=2");
    for (int life = 0; life < 3; life++) {
      try (Running server = box.start(serve)) {
        URI chat = URI.create(server.firstLine().split("=", 2)[1] + LiveRun.CHAT);
        HttpResponse<String> answer =
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                    HttpRequest.newBuilder(chat)
                        .POST(HttpRequest.BodyPublishers.ofString(BODY))
                        .build(),
                    HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode() == 200).isEqualTo(life < 2);
        if (life == 2) {
          server.await().expect(42);
        }
      }
    }
    assertThat(verifiedCalls()).hasSize(2);
    assertThat(segments()).hasSize(3);
    assertThat(box.start(serve).await().expect(42).err()).contains("has reached its cap");
  }

  /** Makes one call for each line of its input. */
  public static final class Application {
    public static void main(String[] args) throws Exception {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String body = input.readLine(); body != null; body = input.readLine()) {
        HttpRequest request =
            HttpRequest.newBuilder(URI.create(args[0]))
                .header("content-type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        System.out.println(
            HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode());
      }
    }

    private Application() {}
  }

  @Test
  void aKilledSideCarIsStartedAgainWithItsSpend() throws Exception {
    try (Running app =
        box.start(
            Sandbox.words(
                Sandbox.JAVA,
                Jvm.agent("max-usd=0.01", "on-breach=deny"),
                "-cp",
                Needs.ROOT.resolve("integration-tests/target/test-classes"),
                Application.class.getName(),
                provider.url() + "/v1/chat/completions"))) {
      OutputStream input = app.process().getOutputStream();
      input.write((BODY + "\n").getBytes(UTF_8));
      input.flush();
      assertThat(app.firstLine()).isEqualTo("200");
      app.process().children().forEach(ProcessHandle::destroyForcibly);
      Await.until("the restart", () -> app.err().contains("started again"));
      input.write((BODY + "\n").repeat(2).getBytes(UTF_8));
      assertThat(app.finish().expect(42).out()).isEqualTo("200\n200\n402\n");
    }
    assertThat(verifiedCalls()).hasSize(2);
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).contains("supervisor-restarted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"60", "0s", "-1h", "daily"})
  void anUnclearDurationIsRefused(String duration) throws Exception {
    assertThat(box.docket("run", "--rotate=" + duration, "--", "true").expect(2).err())
        .contains("--rotate", "such as 90s");
  }
}
