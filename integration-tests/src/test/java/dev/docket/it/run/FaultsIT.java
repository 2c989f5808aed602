package dev.docket.it.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FaultsIT extends SandboxTest {
  private static final String DELTA =
      LiveRun.json(
          "data: {'model':'gpt-5.4','choices':[{'index':0,'delta':{'content':'Some words of an"
              + " answer.'}}]}\n\n");
  private static final String STREAMED = LiveRun.chat("'stream':true");

  /**
   * The first call holds more than this whole cap, so a second goes only once that hold is
   * released.
   */
  private static final String TIGHT_CAP = "--max-usd=0.5";

  private static StubServer firstCall(StubServer.Handler first) throws IOException {
    AtomicBoolean fresh = new AtomicBoolean(true);
    return new StubServer(
        (request, wire) -> {
          if (fresh.getAndSet(false)) {
            first.handle(request, wire);
          } else {
            wire.json(200, StubServer.chatAnswer(1000, 200));
          }
        });
  }

  private Json afterAnotherCall(LiveRun run) throws IOException {
    assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
    run.finish().expect(0);
    return box.verifiedReceipt();
  }

  private static void assertFirstRowIsEstimated(Json receipt) {
    Json row = receipt.get("appendix").get("usage").items().get(0);
    assertThat(row.get("usage_source").text()).isEqualTo("estimated");
    assertThat(row.get("cost_usd").decimal())
        .isPositive()
        .isLessThan(row.get("hold_usd").decimal());
    assertThat(receipt.get("totals").get("calls").longOr(0)).isEqualTo(2);
  }

  @Test
  void eachChunkPassesAtOnceAndAClientThatHangsUpIsBilled() throws Exception {
    try (StubServer provider =
            firstCall(
                (request, wire) -> {
                  wire.startEvents();
                  wire.chunk(DELTA);
                  wire.stall();
                });
        LiveRun run = box.live(TIGHT_CAP, provider.as("openai"))) {
      try (Socket client = run.open(LiveRun.CHAT, STREAMED.length(), STREAMED)) {
        LiveRun.readUntil(client, DELTA);
      }
      assertFirstRowIsEstimated(afterAnotherCall(run));
    }
  }

  @Test
  void aStreamThatTheProviderCutsIsCutForTheClientAndBilled() throws Exception {
    try (StubServer provider =
            firstCall(
                (request, wire) -> {
                  wire.startEvents();
                  wire.chunk(DELTA);
                  wire.socket().close();
                });
        LiveRun run = box.live(TIGHT_CAP, provider.as("openai"))) {
      assertThatThrownBy(() -> run.post(LiveRun.CHAT, STREAMED))
          .hasCauseInstanceOf(IOException.class);
      assertFirstRowIsEstimated(afterAnotherCall(run));
    }
  }

  @Test
  void aStalledProviderGives504AndIsBilled() throws Exception {
    box.write("p.toml", "[resilience]\nupstream_timeout_seconds = 2\n");
    try (StubServer provider = firstCall((request, wire) -> wire.stall());
        LiveRun run = box.live(TIGHT_CAP, "-p", "p.toml", provider.as("openai"))) {
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(504);
      assertFirstRowIsEstimated(afterAnotherCall(run));
    }
  }

  @Test
  void aResetBeforeAnyAnswerGives502AndIsNotSentAgain() throws Exception {
    try (StubServer provider = firstCall((request, wire) -> wire.reset());
        LiveRun run = box.live(TIGHT_CAP, provider.as("openai"))) {
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(502);
      Json receipt = afterAnotherCall(run);
      assertThat(receipt.get("model_calls").get("errors").longOr(0)).isEqualTo(1);
      assertThat(Sandbox.disclosed(receipt)).containsExactly("unanswered-call");
      assertThat(provider.requests).hasSize(2);
    }
  }

  @Test
  void aCallStillInFlightWhenTheRunEndsIsBilled() throws Exception {
    try (StubServer provider = new StubServer((request, wire) -> wire.stall());
        LiveRun run = box.live(provider.as("openai"));
        Socket client = run.open(LiveRun.CHAT, STREAMED.length(), STREAMED)) {
      Await.until("the call", () -> provider.requests.size() == 1);
      run.finish().expect(0);
      assertThat(client.getInputStream().read()).isNegative();
    }
    assertThat(box.verifiedReceipt().get("totals").get("usage_estimated_calls").longOr(0))
        .isEqualTo(1);
  }

  @Test
  void aClientThatStopsReadingHoldsTheProviderBack() throws Exception {
    AtomicLong sent = new AtomicLong();
    byte[] block = (": " + "x".repeat(1 << 16) + "\n\n").getBytes(UTF_8);
    try (StubServer provider =
            firstCall(
                (request, wire) -> {
                  wire.startEvents();
                  while (sent.addAndGet(block.length) < 1L << 30) {
                    wire.chunk(block);
                  }
                });
        LiveRun run = box.live(provider.as("openai"));
        Socket client = run.open(LiveRun.CHAT, STREAMED.length(), STREAMED)) {
      LiveRun.readUntil(client, "200");
      for (long before = -1; before != sent.get(); Await.pause(500)) {
        before = sent.get();
      }
      assertThat(sent.get()).isLessThan(64L << 20);
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
      long held = sent.get();
      client.getInputStream().skipNBytes(held + block.length);
      assertThat(sent.get()).isGreaterThan(held);
    }
  }

  @Test
  void aRequestOver64MibIsRefusedBeforeItsBodyAndOneAtTheLimitGoes() throws Exception {
    int limit = 64 << 20;
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      try (Socket client = run.open(LiveRun.CHAT, limit + 1L, "")) {
        assertThat(LiveRun.readUntil(client, "64 MiB")).startsWith("HTTP/1.1 413");
      }
      String largest =
          LiveRun.chat("'pad':'" + "x".repeat(limit - LiveRun.chat("'pad':''").length()) + "'");
      assertThat(run.post(LiveRun.CHAT, largest).statusCode()).isEqualTo(200);
      assertThat(provider.requests.get(0).body().length).isEqualTo(limit);
    }
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrderOnOnePooledConnection() throws Exception {
    String body = LiveRun.chat("");
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"), "--fsync", "always")) {
      String next =
          "POST "
              + run.url.getPath()
              + "%s HTTP/1.1\r\ncontent-length: "
              + body.length()
              + "\r\n\r\n"
              + body;
      try (Socket client =
          run.open(
              LiveRun.CHAT,
              body.length(),
              body + next.formatted(LiveRun.CHAT) + next.formatted("nowhere"))) {
        assertThat(LiveRun.readUntil(client, "no such route"))
            .containsSubsequence("HTTP/1.1 200", "HTTP/1.1 200", "HTTP/1.1 404");
      }
      assertThat(provider.connections).hasValue(1);
    }
  }
}
