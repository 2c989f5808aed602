package dev.docket.it.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.MeteringCase;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CacheIT extends SandboxTest {
  @Test
  void aStreamIsReplayedOnlyToTheSameCallerAndItsSavingVerifies() throws Exception {
    MeteringCase stream = MeteringCase.named("anthropic-stream-cumulative");
    String body = JsonText.compact(stream.json().get("request").get("body"));
    try (StubServer provider =
            new StubServer(
                (request, wire) -> stream.answer(wire, MeteringCase.Delivery.BYTE_BY_BYTE));
        LiveRun run =
            box.live(
                "--cache", provider.as("anthropic"), provider.as("other"), "--max-calls", "4")) {
      BiFunction<String, String, HttpResponse<String>> call =
          (key, version) ->
              run.send(
                      run.request("anthropic/v1/messages", body)
                          .header("x-api-key", key)
                          .header("anthropic-version", version))
                  .join();
      String first = call.apply("key-of-one", "v1").body();
      HttpResponse<String> again = call.apply("key-of-one", "v1");
      assertThat(again.body()).isEqualTo(first).endsWith("message_stop\"}\n\n");
      assertThat(again.headers().map())
          .containsEntry("x-docket-cache", List.of("hit"))
          .containsEntry("content-type", List.of("text/event-stream; charset=utf-8"));
      assertThat(provider.requests).hasSize(1);
      assertThat(call.apply("key-of-two", "v1").headers().map())
          .doesNotContainEntry("x-docket-cache", List.of("hit"));
      assertThat(call.apply("key-of-one", "v2").headers().map())
          .doesNotContainEntry("x-docket-cache", List.of("hit"));
      run.send(
              run.request("anthropic/v1/messages?beta=true", body)
                  .header("x-api-key", "key-of-one")
                  .header("anthropic-version", "v1"))
          .join();
      assertThat(provider.requests).hasSize(4);
      assertThat(call.apply("key-of-two", "v1").statusCode())
          .as("a hit counts toward no cap")
          .isEqualTo(200);
      assertThat(run.finish().expect(0).err()).contains("2 hits");
    }
    Json receipt = box.verifiedReceipt();
    // Each hit would have read its 1,200 written tokens: (25 * 2 + 16,200 * 0.2 + 180 * 10) / 1e6.
    assertThat(receipt.get("cache").get("saved_usd").text()).isEqualTo("0.010180");
    assertThat(receipt.get("totals").get("cost_usd").text()).isEqualTo("0.031400");
  }

  @Test
  void onlyWholeModelAnswersAreStored() throws Exception {
    List<String> answers =
        List.of(
            "openai-error-is-free",
            "openai-chat-stream-without-usage",
            "openai-responses-retrieve-is-free");
    try (StubServer provider =
            new StubServer(
                (request, wire) ->
                    MeteringCase.named(request.headers().get("x-case"))
                        .answer(wire, MeteringCase.Delivery.WHOLE));
        LiveRun run = box.live("--cache-ttl", "0", provider.as("openai"))) {
      for (String answer : Stream.concat(answers.stream(), answers.stream()).toList()) {
        run.send(
                run.request(
                        answer.contains("retrieve")
                            ? "openai/v1/responses/input_tokens"
                            : LiveRun.CHAT,
                        LiveRun.chat(""))
                    .header("x-case", answer))
            .join();
      }
      assertThat(provider.requests).hasSize(6);
      run.finish().expect(0);
    }
    assertThat(box.verifiedReceipt().get("cache").get("hits").longOr(-1)).isZero();
  }

  @Test
  void theDemoShowsALoopPayingAgainAtTheCeiling() throws Exception {
    Json demo = box.docket("demo", "--cache", "--json").expect(0).json();
    assertThat(demo.get("cache").get("hits").longOr(0)).isEqualTo(25);
    assertThat(demo.get("cache").get("saved_usd").text()).isEqualTo("0.90");
    assertThat(demo.get("exit_code").longOr(0)).isEqualTo(42);
  }
}
