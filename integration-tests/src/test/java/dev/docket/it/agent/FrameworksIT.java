package dev.docket.it.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.MeteringCase;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.it.harness.Tunnels;
import dev.docket.it.mcp.Mcp;
import dev.docket.it.programs.McpProgram;
import dev.docket.it.programs.SdkProgram;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unmodified programs on real SDKs and frameworks. They name the vendors' own hosts. */
class FrameworksIT extends SandboxTest {
  private static final String USAGE =
      "'usage':{'inputTokens':1000,'outputTokens':200,'totalTokens':1200},'metrics':{'latencyMs':1}";

  @ParameterizedTest
  @CsvSource({
    "openai,OPENAI_API_KEY,openai-chat-cached-and-reasoning openai-chat-stream-usage-after-finish"
        + " openai-responses-cache-write openai-responses-stream-incomplete",
    "anthropic,ANTHROPIC_API_KEY,anthropic-cache-is-additive anthropic-stream-cumulative",
    "gemini,GOOGLE_API_KEY,gemini-thoughts-and-cache gemini-stream-sse-cumulative"
  })
  void anOfficialSdkIsMetered(String name, String keyVariable, String caseNames) throws Exception {
    List<MeteringCase> cases =
        Stream.of(caseNames.split(" ", -1)).map(MeteringCase::named).toList();
    Iterator<MeteringCase> next = cases.iterator();
    box.environment.put(keyVariable, "sk-dummy-key-for-tests");
    try (StubServer provider =
        new StubServer((request, wire) -> next.next().answer(wire, MeteringCase.Delivery.WHOLE))) {
      run(
          Jvm.agent("upstream=" + name + "=" + provider.url()),
          "-cp",
          Sandbox.classPath(),
          SdkProgram.class.getName(),
          name);
      List<Json> rows = box.verifiedReceipt().get("appendix").get("usage").items();
      assertThat(rows).hasSameSizeAs(cases);
      for (int i = 0; i < rows.size(); i++) {
        cases.get(i).check(rows.get(i));
      }
    }
  }

  @Test
  void langChain4jAndTheMcpSdkHaveEachToolCallCountedOnce() throws Exception {
    try (StubServer provider = askingForATool();
        StubServer mcp = new StubServer(FrameworksIT::serveMcp)) {
      assertThat(
              run(
                      Jvm.agent("upstream=openai=" + provider.url()),
                      "-cp",
                      frameworks(),
                      "example.Frameworks",
                      "langchain4j",
                      mcp.url())
                  .out())
          .isEqualTo("ok\nfailed: true\n");
      checkToolRun(2);
      assertThat(box.events("tool.result"))
          .extracting(event -> event.get("name").text() + " " + event.get("ok").isTrue())
          .containsExactly("weather true", "broken false");
    }
  }

  @Test
  void aToolThatTheGatewayOrAWrapperSeesIsCountedThereAlone() throws Exception {
    Path server =
        box.write(
            "server.sh",
            """
            while read -r line; do
              id=$(echo "$line" | sed -n 's/.*"id":\\("[^"]*"\\).*/\\1/p')
              [ -z "$id" ] || echo '{"jsonrpc":"2.0","id":'"$id"',"result":{"content":[],"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"sh","version":"1"}}}'
            done
            """);
    try (StubServer mcp = new StubServer(FrameworksIT::serveMcp)) {
      box.write("p.toml", Mcp.remote("stub", mcp.url() + "/mcp"));
      box.docket(
              "run",
              "--policy=p.toml",
              "--",
              Sandbox.program(
                  McpProgram.class, mcp.url(), Sandbox.command("mcp", "--", "sh", server)))
          .expect(0);
    }
    box.verifiedReceipt();
    assertThat(box.events("tool.call"))
        .extracting(event -> event.get("name").text() + " " + event.get("provenance").text())
        .containsExactly("direct in-process", "proxied gateway", "wrapped wrapper");
  }

  @Test
  void springAiInAFatJarIsMeteredWithItsTool() throws Exception {
    try (StubServer provider = askingForATool()) {
      assertThat(
              run(
                      Jvm.agent("upstream=openai=" + provider.url()),
                      "-jar",
                      Jvm.application("spring-boot/app.jar"),
                      "--spring.ai.openai.api-key=sk-dummy-key-for-tests",
                      "--logging.level.root=off",
                      "--spring.main.banner-mode=off")
                  .out())
          .isEqualTo("ok\n");
      checkToolRun(1);
    }
  }

  private void checkToolRun(int tools) throws IOException {
    Json receipt = box.verifiedReceipt();
    assertThat(Jvm.total(receipt, "input_tokens")).isEqualTo(2000);
    assertThat(Sandbox.disclosed(receipt)).isEmpty();
    assertThat(receipt.get("tools").get("by_provenance"))
        .isEqualTo(Json.object().put("in-process", tools));
    assertThat(box.events("tool.call").get(0).get("args_digest"))
        .isEqualTo(
            box.events("model.response")
                .get(0)
                .get("tool_requests")
                .items()
                .get(0)
                .get("args_digest"));
    assertThat(box.everythingStored()).doesNotContain("Oslo", "sk-dummy-key-for-tests");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bedrockIsMeteredWithItsSignatureIntact(boolean underDocketRun) throws Exception {
    box.environment.putAll(
        Map.of(
            "AWS_REGION",
            "us-east-1",
            "AWS_ACCESS_KEY_ID",
            "AKIADUMMY",
            "AWS_SECRET_ACCESS_KEY",
            "dummy-secret",
            "AWS_EC2_METADATA_DISABLED",
            "true"));
    String host = "bedrock-runtime.us-east-1.amazonaws.com";
    PrivateCa ca = PrivateCa.create(temp, host);
    try (StubServer provider = ca.serve(FrameworksIT::serveBedrock);
        StubServer proxy = Tunnels.to(provider.port())) {
      box.environment.put("HTTPS_PROXY", proxy.url());
      List<String> program =
          Sandbox.words(
              Jvm.trusting(ca),
              "-Dhttp.proxyHost=127.0.0.1",
              "-Dhttp.proxyPort=" + proxy.port(),
              "-cp",
              frameworks(),
              "example.Frameworks",
              "bedrock");
      Result result =
          underDocketRun
              ? box.docket("run", "--", Jvm.command(box, 17, program)).expect(0)
              : run(Jvm.agent(), program);
      assertThat(result.out()).isEqualTo("Hi\n1000\nstreamed\n");
      assertThat(provider.requests)
          .hasSize(3)
          .allSatisfy(
              request ->
                  assertThat(request.headers())
                      .containsEntry("host", host)
                      .hasEntrySatisfying(
                          "authorization",
                          value -> assertThat(value).endsWith(signature(request))));
      Json receipt = box.verifiedReceipt();
      assertThat(List.of(Jvm.total(receipt, "input_tokens"), Jvm.total(receipt, "output_tokens")))
          .containsExactly(3000L, 600L);
      assertThat(Sandbox.disclosed(receipt)).isEmpty();
    }
  }

  /** Signature Version 4 of a request as it arrived. */
  private static String signature(StubServer.Request request) {
    String authorization = request.headers().get("authorization");
    String signed = authorization.replaceFirst(".*SignedHeaders=([^,]+).*", "$1");
    String scope = authorization.replaceFirst(".*Credential=[^/]+/([^,]+).*", "$1");
    String canonical =
        String.join(
            "\n",
            "POST",
            request.target().replace("%", "%25"),
            "",
            Stream.of(signed.split(";", -1))
                .map(name -> name + ":" + request.headers().get(name) + "\n")
                .collect(Collectors.joining()),
            signed,
            sha256(request.body()));
    byte[] key = "AWS4dummy-secret".getBytes(UTF_8);
    try {
      for (String step :
          Sandbox.words(
              List.of(scope.split("/", -1)),
              String.join(
                  "\n",
                  "AWS4-HMAC-SHA256",
                  request.headers().get("x-amz-date"),
                  scope,
                  sha256(canonical.getBytes(UTF_8))))) {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        key = mac.doFinal(step.getBytes(UTF_8));
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return HexFormat.of().formatHex(key);
  }

  private static String sha256(byte[] bytes) {
    return HexFormat.of().formatHex(Sha256.newDigest().digest(bytes));
  }

  private static void serveBedrock(StubServer.Request request, StubServer.Wire wire)
      throws IOException {
    if (request.target().endsWith("/converse")) {
      wire.json(
          200,
          LiveRun.json(
              "{'output':{'message':{'role':'assistant','content':[{'text':'Hi'}]}},'stopReason':'end_turn',"
                  + USAGE
                  + "}"));
      return;
    }
    wire.head(200, Map.of("content-type", "application/vnd.amazon.eventstream"));
    wire.chunk(frame("messageStart", "{'role':'assistant'}"));
    wire.chunk(frame("contentBlockDelta", "{'contentBlockIndex':0,'delta':{'text':'streamed'}}"));
    wire.chunk(frame("messageStop", "{'stopReason':'end_turn'}"));
    wire.chunk(frame("metadata", "{" + USAGE + "}"));
    wire.end();
  }

  /** One message of AWS's binary event stream, whose checksums the SDK verifies. */
  private static byte[] frame(String type, String json) {
    ByteBuffer headers = ByteBuffer.allocate(256);
    Map.of(":message-type", "event", ":event-type", type, ":content-type", "application/json")
        .forEach(
            (name, value) ->
                headers
                    .put((byte) name.length())
                    .put(name.getBytes(UTF_8))
                    .put((byte) 7)
                    .putShort((short) value.length())
                    .put(value.getBytes(UTF_8)));
    byte[] payload = LiveRun.json(json).getBytes(UTF_8);
    ByteBuffer frame = ByteBuffer.allocate(16 + headers.position() + payload.length);
    frame.putInt(frame.capacity()).putInt(headers.position());
    frame.putInt(checksum(frame)).put(headers.flip()).put(payload);
    return frame.putInt(checksum(frame)).array();
  }

  private static int checksum(ByteBuffer soFar) {
    CRC32 sum = new CRC32();
    sum.update(soFar.duplicate().flip());
    return (int) sum.getValue();
  }

  private static void serveMcp(StubServer.Request request, StubServer.Wire wire)
      throws IOException {
    if (!request.method().equals("POST") || request.json().get("id").isNothing()) {
      wire.json(request.method().equals("POST") ? 202 : 405, "");
      return;
    }
    Json params = request.json().get("params");
    String result =
        request.json().get("method").is("initialize")
            ? "{'protocolVersion':'2025-06-18','capabilities':{'tools':{}},'serverInfo':{'name':'stub','version':'1'}}"
            : "{'content':[],'isError':" + params.get("name").is("broken") + "}";
    wire.json(
        200,
        LiveRun.json(
            "{'jsonrpc':'2.0','id':"
                + JsonText.compact(request.json().get("id"))
                + ",'result':"
                + result
                + "}"));
  }

  private static StubServer askingForATool() throws IOException {
    String answer = StubServer.chatAnswer(1000, 200);
    String asking =
        answer.replace(
            LiveRun.json("'content':'ok'},'finish_reason':'stop'"),
            LiveRun.json(
                "'content':null,'tool_calls':[{'id':'t1','type':'function','function':{'name':'weather','arguments':'{\\'city\\':\\'Oslo\\'}'}}]},'finish_reason':'tool_calls'"));
    return new StubServer(
        (request, wire) ->
            wire.json(200, request.text().contains("tool_call_id") ? answer : asking));
  }

  private static String frameworks() {
    return Jvm.application("frameworks/app.jar") + ":" + Jvm.libraries("frameworks");
  }

  private Result run(Object... arguments) throws IOException {
    return box.start(Jvm.command(box, 17, arguments)).finish().expect(0);
  }
}
