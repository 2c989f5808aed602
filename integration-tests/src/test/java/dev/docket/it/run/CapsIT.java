package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.ReceiptFormat;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapsIT extends SandboxTest {
  private static final int CALLERS = 64;

  @Test
  void runawayAgentIsStoppedWithExit42() throws Exception {
    box.environment.put("DOCKET_AGENT_MODE", "runaway");
    try (StubServer provider = StubServer.chat()) {
      Result result =
          box.docket(
                  "run",
                  "--max-usd",
                  "0.02",
                  provider.as("openai"),
                  "--",
                  Sandbox.command("script-agent"))
              .expect(42);
      assertThat(result.err()).contains("max_usd", "$0.022000 of a $0.02 cap");
      assertThat(provider.requests).hasSize(4);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("format").text()).isEqualTo(ReceiptFormat.V1);
    assertThat(receipt.get("session").get("breached").text()).isEqualTo("max_usd");
    assertThat(receipt.get("caps")).hasToString("{\"exceeded\":1,\"warnings\":1}");
    assertThat(box.events("proc.exit").get(0).get("terminated_by").text()).isEqualTo("max_usd");
  }

  /**
   * Each call costs $0.0055 and 1,200 tokens, so the 91st crosses $0.50 and the 84th 100,000
   * tokens.
   */
  @ParameterizedTest
  @CsvSource({
    "--max-usd=0.50,91,max_usd",
    "--max-tokens=100000,84,max_tokens",
    "--max-calls=70,70,max_model_calls"
  })
  void parallelCallsCrossTheCapAtMostOnceAndNoneIsRefusedEarly(
      String cap, int expected, String code) throws Exception {
    ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  Await.pause(20);
                  wire.json(200, StubServer.chatAnswer(1000, 200));
                });
        LiveRun run = box.live(cap, "--on-breach", "deny", provider.as("openai"))) {
      AtomicInteger answered = new AtomicInteger();
      Callable<HttpResponse<String>> untilRefused =
          () -> {
            while (true) {
              HttpResponse<String> answer =
                  run.post(LiveRun.CHAT, LiveRun.chat("'max_tokens':500"));
              if (answer.statusCode() != 200) {
                return answer;
              }
              answered.incrementAndGet();
            }
          };
      for (Future<HttpResponse<String>> last :
          callers.invokeAll(Collections.nCopies(CALLERS, untilRefused))) {
        assertThat(last.get().statusCode()).isEqualTo(402);
        assertThat(last.get().headers().map())
            .containsEntry("x-docket-refusal", List.of(code))
            .containsEntry("x-should-retry", List.of("false"));
      }
      run.finish().expect(42);
      assertThat(answered).hasValue(expected);
      assertThat(provider.requests).hasSize(expected);
      assertThat(provider.connections.get()).as("calls ran side by side").isGreaterThan(8);
    } finally {
      callers.shutdown();
    }
    assertThat(box.verifiedReceipt().get("totals").get("calls").longOr(0)).isEqualTo(expected);
  }

  @Test
  void usingExactlyTheCallCapIsNoBreach() throws Exception {
    try (StubServer provider = StubServer.chat()) {
      box.docket(
              "run",
              "--max-calls",
              "6",
              provider.as("openai"),
              "--",
              Sandbox.command("script-agent"))
          .expect(0);
      assertThat(provider.requests).hasSize(6);
    }
  }

  @Test
  void modelRulesRefuseInTheProvidersOwnShape() throws Exception {
    box.write("p.toml", "[models]\nallow = ['GPT-*', 'claude-*']\ndeny = ['*opus*']\n");
    try (StubServer provider = StubServer.chat();
        LiveRun run =
            box.live(
                "-p",
                "p.toml",
                provider.as("openai"),
                provider.as("anthropic"),
                provider.as("gemini"))) {
      HttpResponse<String> opus =
          run.post("anthropic/v1/messages", LiveRun.json("{'model':'claude-opus-5'}"));
      assertThat(opus.statusCode()).isEqualTo(403);
      assertThat(JsonReader.parse(opus.body()).get("error").get("type").text())
          .isEqualTo("permission_error");
      assertThat(
              run.post("gemini/v1beta/models/gemini-3.5-flash:generateContent", LiveRun.chat(""))
                  .statusCode())
          .isEqualTo(403);
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("'model':'o3'")).statusCode()).isEqualTo(400);
      assertThat(run.post(LiveRun.CHAT, "{model: 'o3'}").statusCode()).isEqualTo(403);
      assertThat(run.post(LiveRun.CHAT + "/%2e", LiveRun.chat("")).statusCode()).isEqualTo(400);
      assertThat(provider.requests).isEmpty();
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
      run.finish().expect(0);
    }
    assertThat(box.verifiedReceipt().get("model_calls").get("denied").longOr(0)).isEqualTo(5);
  }

  @Test
  void aRunInsideAnotherIsBoundByBoth() throws Exception {
    box.environment.put("DOCKET_AGENT_MODE", "runaway");
    try (StubServer provider = StubServer.chat()) {
      List<String> inner =
          Sandbox.command(
              "run",
              "--docket-dir",
              ".docket/inner",
              "--max-calls",
              "50",
              "--",
              "sh",
              "-c",
              "echo $OPENAI_BASE_URL; exec \"$@\"",
              "-",
              Sandbox.command("script-agent"));
      Result result =
          box.docket(
                  "run",
                  "--max-calls",
                  "3",
                  provider.as("openai"),
                  "--",
                  "sh",
                  "-c",
                  "echo $OPENAI_BASE_URL; exec \"$@\"",
                  "-",
                  inner)
              .expect(42);
      assertThat(provider.requests).hasSize(3);
      assertThat(box.everythingStored())
          .doesNotContain(result.out().lines().map(url -> url.split("/", -1)[3]).toList());
    }
  }
}
