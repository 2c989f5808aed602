package dev.docket.it.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillingIT extends SandboxTest {
  private static final String RESPONSES = "openai/v1/responses";

  private static String response(String id, String status, String usage) {
    return LiveRun.json(
        "{'id':'"
            + id
            + "','object':'response','background':true,'status':'"
            + status
            + "','model':'gpt-5.4','output':[],'usage':"
            + usage
            + "}");
  }

  @Test
  void aBackgroundResponseIsBilledOnceWhenItIsSeenToEndAndEstimatedIfNever() throws Exception {
    AtomicInteger posts = new AtomicInteger();
    AtomicInteger polls = new AtomicInteger();
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  boolean post = request.method().equals("POST");
                  String id =
                      post
                          ? "resp_" + posts.incrementAndGet()
                          : request.target().replace("/v1/responses/", "");
                  boolean done = !post && polls.incrementAndGet() > 1;
                  wire.json(
                      200,
                      done
                          ? response(id, "completed", "{'input_tokens':1000,'output_tokens':200}")
                          : response(id, "queued", "null"));
                });
        LiveRun run = box.live(provider.as("openai"), "--max-usd", "100")) {
      run.post(RESPONSES, LiveRun.chat("'background':true"));
      run.post(RESPONSES, LiveRun.chat("'background':true"));
      for (String id : List.of("resp_1", "resp_1", "resp_1", "resp_of_another_run")) {
        assertThat(run.send(run.request(RESPONSES + "/" + id, "").GET()).join().statusCode())
            .isEqualTo(200);
      }
      run.finish().expect(0);
    }
    List<Json> rows = box.verifiedReceipt().get("appendix").get("usage").items();
    assertThat(rows)
        .extracting(row -> row.get("usage_source").text())
        .containsExactly("reported", "estimated");
    assertThat(rows.get(0).get("cost_usd").text()).isEqualTo("0.005500");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd"})
  void aCompressedRequestIsReadAndPassedOnAsItCame(String coding) throws Exception {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        coding.equals("gzip")
            ? new GZIPOutputStream(packed)
            : new io.airlift.compress.zstd.ZstdOutputStream(packed)) {
      out.write(LiveRun.chat("").getBytes(UTF_8));
    }
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      HttpRequest.Builder request =
          run.request(LiveRun.CHAT, "not compressed").header("content-encoding", coding);
      assertThat(run.send(request).join().statusCode()).isEqualTo(415);
      assertThat(
              run.send(request.POST(HttpRequest.BodyPublishers.ofByteArray(packed.toByteArray())))
                  .join()
                  .statusCode())
          .isEqualTo(200);
      assertThat(provider.requests)
          .singleElement()
          .extracting(StubServer.Request::body)
          .isEqualTo(packed.toByteArray());
      run.finish().expect(0);
    }
    assertThat(box.events("model.request").get(0).get("model").text()).isEqualTo("gpt-5.4");
  }

  @Test
  void whatCannotBeMeteredIsRefusedUnderACapAndOtherwiseDisclosed() throws Exception {
    try (StubServer provider = StubServer.chat()) {
      try (LiveRun run =
          box.live(provider.as("openai"), provider.as("bedrock"), "--max-tokens", "1000000")) {
        assertThat(run.post("openai/v1/batches", "{}").headers().firstValue("x-docket-refusal"))
            .contains("unmeterable");
        HttpResponse<String> signed =
            run.send(
                    run.request("bedrock/model/m/converse", "{}")
                        .header("authorization", "AWS4-HMAC-SHA256 Credential=x"))
                .join();
        assertThat(signed.body()).contains("AWS_BEARER_TOKEN_BEDROCK");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort())) {
          socket
              .getOutputStream()
              .write(
                  ("GET "
                          + run.url.getPath()
                          + RESPONSES
                          + " HTTP/1.1\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n")
                      .getBytes(UTF_8));
          assertThat(LiveRun.readUntil(socket, "\r\n")).contains("426");
        }
        assertThat(provider.requests).isEmpty();
      }
      try (LiveRun run = box.live(provider.as("openai"))) {
        assertThat(run.post("openai/v1/batches", "{}").statusCode()).isEqualTo(200);
        assertThat(run.finish().expect(0).err()).contains("POST openai/v1/batches may be billed");
      }
    }
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).containsExactly("unmetered-call");
  }

  @Test
  void anUnknownModelIsDearUntilItIsDeclaredFree() throws Exception {
    try (StubServer provider =
            new StubServer(
                (request, wire) ->
                    wire.json(
                        200,
                        StubServer.chatAnswer(1000, 200)
                            .replace("gpt-5.4", request.json().get("model").text())));
        LiveRun run =
            box.live(
                provider.as("openai"),
                provider.as("lab"),
                provider.as("ollama"),
                "--free",
                "lab/*")) {
      for (String route : List.of("openai", "lab", "ollama")) {
        run.post(route + "/v1/chat/completions", "{\"model\":\"mystery\"}");
      }
      run.post("ollama/v1/chat/completions", "{\"model\":\"mystery:cloud\"}");
      assertThat(run.finish().expect(0).err())
          .contains("A high price was assumed for mystery, mystery:cloud", "--free");
    }
    assertThat(box.verifiedReceipt().get("appendix").get("usage").items())
        .extracting(row -> row.get("cost_usd").text())
        .containsExactly("0.04", "0.00", "0.00", "0.04");
  }

  @Test
  void quotaModeClaimsNoDollarsAndOldPricesAreMentionedOnlyUnderADollarCap() throws Exception {
    box.write(
        "old.json",
        LiveRun.json("{'_meta':{'as_of':'2020-01-01'},'families':[{'input':'1','output':'1'}]}"));
    assertThat(
            box.docket("run", "--prices", "old.json", "--max-usd", "1", "--", "true")
                .expect(0)
                .err())
        .contains("over 90 days old", "No model call was metered");
    try (StubServer provider = StubServer.chat()) {
      Result result =
          box.docket(
                  "run",
                  "--prices",
                  "old.json",
                  "--budget-mode",
                  "quota",
                  provider.as("openai"),
                  "--",
                  Sandbox.command("script-agent"))
              .expect(0);
      assertThat(result.err()).contains("6 billed").doesNotContain("$", "90 days");
    }
    assertThat(box.verifiedReceipt().get("totals").get("cost_basis").text())
        .startsWith("quota mode:");
  }

  /** The provider spends anything up to what each request allows, and often all of it. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aHardCapIsNeverExceeded(long seed) throws Exception {
    Random random = new Random(seed);
    Money cap = new Money(BigDecimal.valueOf(5 + random.nextInt(100), 2));
    int parallel = 2 + random.nextInt(40);
    ExecutorService callers = Executors.newFixedThreadPool(parallel);
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  int limit =
                      (int)
                          request
                              .json()
                              .get("max_tokens")
                              .or(request.json().get("max_completion_tokens"))
                              .longOr(128_000);
                  Await.pause(random.nextInt(10));
                  wire.json(
                      200,
                      StubServer.chatAnswer(
                          1 + random.nextInt(request.body().length),
                          random.nextBoolean() ? limit : random.nextInt(limit + 1)));
                });
        LiveRun run =
            box.live(
                provider.as("openai"),
                "--hard-cap",
                "--max-usd",
                cap.spelled(),
                "--on-breach",
                "deny")) {
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("'tools':[{'type':'web_search'}]")).body())
          .contains("has none: it lets the provider run tools");
      Callable<Integer> untilRefused =
          () -> {
            int status = 200;
            while (status == 200) {
              status =
                  run.post(
                          LiveRun.CHAT,
                          LiveRun.chat(
                              random.nextInt(50) == 0
                                  ? ""
                                  : "'max_tokens':" + (1 + random.nextInt(2000))))
                      .statusCode();
            }
            return status;
          };
      for (Future<Integer> last : callers.invokeAll(Collections.nCopies(parallel, untilRefused))) {
        assertThat(last.get()).isEqualTo(402);
      }
      run.finish().expect(42);
    } finally {
      callers.shutdown();
    }
    assertThat(Money.from(box.verifiedReceipt().get("totals").get("cost_usd")))
        .isBetween(cap.minus(Money.of("0.01")), cap);
  }
}
