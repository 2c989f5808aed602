package dev.docket.it.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.it.harness.Tunnels;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every HTTP client must do under the agent. The calls are in the applications' Contract. */
class ClientContractIT extends SandboxTest {
  private static final String ALL =
      "Jdk UrlConnection OkHttp Reactor Apache4 Apache5 Apache5Async AwsNetty VertxClient Jetty"
          + " Ktor";
  private static final String OLDER = "OkHttp Reactor VertxClient";

  @ParameterizedTest
  @CsvSource({
    "17,clients," + ALL,
    "25,clients," + ALL,
    "17,older-clients," + OLDER,
    "25,older-clients," + OLDER,
    "17,shaded-okhttp,OkHttp",
    "25,shaded-okhttp,OkHttp"
  })
  void everyClientKeepsTheContract(int release, String application, String names) throws Exception {
    List<String> clients = List.of(names.split(" ", -1));
    PrivateCa ca = PrivateCa.create(temp, "localhost", "model.test");
    try (StubServer provider = ca.serve(this::answer);
        StubServer proxy = Tunnels.to(provider.port())) {
      Result result = run(release, application, Jvm.trusting(ca), provider, proxy, clients);
      assertThat(result.out().lines())
          .as(result.err())
          .containsExactlyElementsOf(
              clients.stream()
                  .map(
                      name ->
                          name
                              + " plain=200 streaming=200 async=200 redirect=200 redirect-in=200"
                              + " redirect-out=200 proxy=200 refused=403 egress=403")
                  .toList());
      Json receipt = box.verifiedReceipt();
      assertThat(Jvm.total(receipt, "calls")).isEqualTo(6L * clients.size());
      assertThat(Jvm.total(receipt, "input_tokens")).isEqualTo(6000L * clients.size());
      assertThat(Sandbox.disclosed(receipt)).as(result.err()).isEmpty();
      assertThat(receipt.get("ops").get("java_agent").get("hooks").items())
          .hasSizeGreaterThanOrEqualTo(clients.size())
          .contains(Json.of("okhttp"));
      assertThat(box.events("net.denied")).hasSize(clients.size());
      assertThat(box.events("net.allowed"))
          .extracting(event -> event.get("host").text())
          .containsExactly("localhost");
      assertThat(proxy.requests)
          .extracting(StubServer.Request::target)
          .containsOnly("model.test:443");
      assertThat(provider.requests)
          .allSatisfy(
              request ->
                  assertThat(request.headers().keySet())
                      .as(request.target())
                      .noneMatch(name -> name.startsWith("x-docket")));
      assertThat(provider.requests)
          .filteredOn(request -> request.target().endsWith("?q=a%2Fb"))
          .hasSize(clients.size());
    }
  }

  @ParameterizedTest
  @CsvSource({"true,200", "false,502"})
  void aCertificatePinIsEnforced(boolean right, int status) throws Exception {
    PrivateCa ca = PrivateCa.create(temp, "localhost", "model.test");
    byte[] key =
        right ? ca.load().getCertificate("server").getPublicKey().getEncoded() : new byte[1];
    String pin =
        "-Dpin=sha256/"
            + Base64.getEncoder().encodeToString(MessageDigest.getInstance("SHA-256").digest(key));
    try (StubServer provider = ca.serve(this::answer);
        StubServer proxy = Tunnels.to(provider.port())) {
      assertThat(
              run(
                      17,
                      "clients",
                      Sandbox.words(Jvm.trusting(ca), pin),
                      provider,
                      proxy,
                      List.of("OkHttp"))
                  .out())
          .contains("plain=" + status, "async=" + status);
      assertThat(provider.requests.stream().anyMatch(request -> request.target().contains("?q=")))
          .isEqualTo(right);
    }
  }

  private Result run(
      int release,
      String application,
      List<String> flags,
      StubServer provider,
      StubServer proxy,
      List<String> clients)
      throws IOException {
    box.write(
        "policy.toml",
        "[models]\ndeny = ['banned']\n[egress]\nallow = ['localhost', '*el.test']\n");
    Path program =
        Jvm.application(
            (application.equals("shaded-okhttp") ? application : "clients") + "/app.jar");
    return box.start(
            Jvm.command(
                box,
                release,
                Jvm.agent("policy=policy.toml"),
                flags,
                "-cp",
                program + ":" + Jvm.libraries(application),
                "example.Contract",
                provider.url(),
                proxy.port(),
                clients))
        .finish()
        .expect(0);
  }

  private void answer(StubServer.Request request, StubServer.Wire wire) throws IOException {
    if (request.target().startsWith("/moved") || request.target().startsWith("/away")) {
      wire.raw(
          "HTTP/1.1 "
              + (request.target().startsWith("/moved")
                  ? "307 X\r\nlocation: /v1/chat/completions"
                  : "303 X\r\nlocation: /page")
              + "\r\ncontent-length: 0\r\n\r\n");
    } else if (request.text().contains("stream")) {
      wire.startEvents();
      wire.chunk(LiveRun.json("data: {'choices':[{'index':0,'delta':{'content':'first'}}]}\n\n"));
      Await.until(
          "the client to see the first event", () -> Files.exists(box.work.resolve("seen")));
      wire.chunk(
          LiveRun.json(
              "data:"
                  + " {'model':'gpt-5.4','choices':[],'usage':{'prompt_tokens':1000,'completion_tokens':200}}\n\n"
                  + "data: [DONE]\n\n"));
      wire.end();
    } else {
      wire.json(200, StubServer.chatAnswer(1000, 200));
    }
  }
}
