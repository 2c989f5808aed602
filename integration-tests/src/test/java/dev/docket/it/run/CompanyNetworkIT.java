package dev.docket.it.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.it.harness.Tunnels;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompanyNetworkIT extends SandboxTest {
  private static final StubServer.Handler CHAT =
      (request, wire) -> wire.json(200, StubServer.chatAnswer(10, 2));

  @ParameterizedTest
  @ValueSource(strings = {"REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"})
  void callsGoThroughTheProxyWithItsCredentials(String caVariable) throws Exception {
    PrivateCa ca = PrivateCa.create(temp, "llm.test");
    try (StubServer provider = ca.serve(CHAT);
        StubServer proxy = Tunnels.to(provider.port())) {
      box.environment.put(caVariable, ca.pem().toString());
      box.environment.put(
          "HTTPS_PROXY", "http://builder:p%40ssw0rd-long@127.0.0.1:" + proxy.port());
      box.environment.put("OPENAI_BASE_URL", "https://llm.test/team/v2?tenant=hunter2hunter2");
      try (LiveRun run = box.live()) {
        assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
        assertThat(run.finish().expect(0).err() + box.everythingStored())
            .contains("https://llm.test/team/v2")
            .doesNotContain("ssw0rd", "hunter2");
      }
      assertThat(proxy.requests.get(0).target()).isEqualTo("llm.test:443");
      assertThat(proxy.requests.get(0).headers())
          .containsEntry(
              "proxy-authorization",
              "Basic "
                  + Base64.getEncoder().encodeToString("builder:p@ssw0rd-long".getBytes(UTF_8)));
      assertThat(provider.requests.get(0).target())
          .isEqualTo("/team/v2/chat/completions?tenant=hunter2hunter2");
    }
  }

  @Test
  void noProxyIsHonouredAndExtendedForTheChild() throws Exception {
    PrivateCa ca = PrivateCa.create(temp, "localhost");
    try (StubServer provider = ca.serve(CHAT);
        StubServer proxy = Tunnels.to(provider.port())) {
      box.environment.putAll(
          Map.of(
              "SSL_CERT_FILE",
              ca.pem().toString(),
              "https_proxy",
              proxy.url(),
              "NO_PROXY",
              ".corp.test, localhost"));
      Result result =
          box.docket(
                  "run",
                  provider.as("openai"),
                  "--",
                  "sh",
                  "-c",
                  "echo $no_proxy; exec \"$@\"",
                  "-",
                  Sandbox.command("script-agent"))
              .expect(0);
      assertThat(result.out()).startsWith(".corp.test,localhost,127.0.0.1\n");
      assertThat(provider.requests).hasSize(6);
      assertThat(proxy.requests).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"other.test,true,No subject alternative", "localhost,false,SSL_CERT_FILE"})
  void aWrongNameOrAnUnknownCaGetsNoRequest(String name, boolean trusted, String complaint)
      throws Exception {
    PrivateCa ca = PrivateCa.create(temp, name);
    if (trusted) {
      box.environment.put("SSL_CERT_FILE", ca.pem().toString());
    }
    try (StubServer provider = ca.serve(CHAT);
        LiveRun run = box.live(provider.as("openai"))) {
      HttpResponse<String> answer = run.post(LiveRun.CHAT, LiveRun.chat(""));
      assertThat(answer.statusCode()).isEqualTo(502);
      assertThat(answer.body()).contains(complaint);
      assertThat(provider.requests).isEmpty();
      run.finish().expect(0);
    }
    assertThat(box.verifiedReceipt().get("totals").get("cost_usd").text()).isEqualTo("0.00");
  }
}
