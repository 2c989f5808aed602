package dev.docket.it.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Kills a supervisor under load, at a random moment, and holds what is recovered against the
 * provider.
 */
public final class Crashes {
  private static final int CALLERS = 8;

  private Crashes() {}

  /** Plays one round, and gives the number of calls that the provider saw. */
  public static int round(Sandbox box, Random random) throws Exception {
    AtomicLong sent = new AtomicLong();
    AtomicLong answered = new AtomicLong();
    ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    List<StubServer.Request> seen;
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"), "--max-usd", "100000")) {
      for (int i = 0; i < CALLERS; i++) {
        callers.execute(
            new FutureTask<>(
                () -> {
                  while (run.post(LiveRun.CHAT, LiveRun.chat("'seed':" + sent.incrementAndGet()))
                          .statusCode()
                      == 200) {
                    answered.incrementAndGet();
                  }
                },
                null));
      }
      Await.until("the first call", () -> !provider.requests.isEmpty());
      Await.pause(random.nextInt(400));
      run.supervisor.kill();
      callers.shutdown();
      Await.until("the callers", callers::isTerminated);
      seen = List.copyOf(provider.requests);
    }
    box.docket("recover").expect(0);
    assertThat(Verifier.verify(box.directory().latestReceipt(), Trust.NOTHING).failures())
        .isEmpty();
    Json totals = ReceiptFile.summaryOf(box.directory().latestReceipt()).get("totals");
    Set<String> recorded =
        box.events("model.request").stream()
            .map(request -> request.get("request_sha256").text())
            .collect(Collectors.toSet());
    assertThat(seen).allMatch(request -> recorded.contains(Sha256.hex(request.body())));
    assertThat(totals.get("calls").longOr(0)).isEqualTo(recorded.size());
    assertThat(totals.get("usage_reported_calls").longOr(0)).isGreaterThanOrEqualTo(answered.get());
    PrivateFiles.deleteTree(box.directory().root());
    return seen.size();
  }
}
