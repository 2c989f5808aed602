package dev.docket.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.MeteringCase;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.it.programs.SdkProgram;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OfficialSdksIT extends SandboxTest {
  private static final String KEY = "dummy-key-0123456789";

  @Test
  void openAiOverTlsIsMetered() throws Exception {
    PrivateCa ca = PrivateCa.create(temp, "localhost");
    box.environment.put("SSL_CERT_FILE", ca.pem().toString());
    List<MeteringCase> cases =
        cases(
            "openai-chat-cached-and-reasoning",
            "openai-chat-stream-usage-after-finish",
            "openai-responses-cache-write",
            "openai-responses-stream-incomplete");
    try (StubServer provider = ca.serve(inTurn(cases))) {
      assertThat(run("openai", provider, cases))
          .contains("streamed tool_calls", "plain resp_d1", "streamed core, cli");
      assertThat(provider.requests.get(0).headers())
          .containsEntry("authorization", "Bearer " + KEY)
          .containsEntry("host", "localhost:" + provider.port());
      assertThat(provider.requests.get(1).json().get("stream_options").get("include_usage"))
          .isEqualTo(Json.TRUE);
    }
  }

  @Test
  void anthropicIsMetered() throws Exception {
    List<MeteringCase> cases = cases("anthropic-cache-is-additive", "anthropic-stream-cumulative");
    try (StubServer provider = new StubServer(inTurn(cases))) {
      assertThat(run("anthropic", provider, cases)).contains("plain Bug.", "streamed 20");
      assertThat(provider.requests)
          .extracting(StubServer.Request::target)
          .containsOnly("/v1/messages");
    }
  }

  @Test
  void geminiIsMetered() throws Exception {
    List<MeteringCase> cases = cases("gemini-thoughts-and-cache", "gemini-stream-sse-cumulative");
    try (StubServer provider = new StubServer(inTurn(cases))) {
      assertThat(run("gemini", provider, cases)).contains("plain Yes.", "streamed three.");
    }
  }

  private String run(String sdk, StubServer provider, List<MeteringCase> cases) throws IOException {
    box.environment.put(sdk.toUpperCase(Locale.ROOT) + "_API_KEY", KEY);
    Result result =
        box.docket(
                "run",
                "--max-usd",
                "50",
                provider.as(sdk),
                "--",
                Sandbox.program(SdkProgram.class, sdk))
            .expect(0);
    Json receipt = box.verifiedReceipt();
    List<Json> rows = receipt.get("appendix").get("usage").items();
    assertThat(rows).hasSameSizeAs(cases);
    for (int i = 0; i < rows.size(); i++) {
      cases.get(i).check(rows.get(i));
    }
    assertThat(box.everythingStored() + result.err()).doesNotContain(KEY, "A private prompt");
    return result.out();
  }

  private static List<MeteringCase> cases(String... names) {
    return Stream.of(names).map(MeteringCase::named).toList();
  }

  private static StubServer.Handler inTurn(List<MeteringCase> cases) {
    AtomicInteger next = new AtomicInteger();
    return (request, wire) ->
        cases.get(next.getAndIncrement()).answer(wire, MeteringCase.Delivery.WHOLE);
  }
}
