package dev.docket.it.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.it.harness.Tunnels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForwardProxyIT {
  private Sandbox box;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
  }

  /** Runs a script in which {@code get} is curl, sending even loopback addresses to the proxy. */
  private Result run(String script, Object... flags) throws IOException {
    String get =
        "get() { "
            + Needs.program("curl")
            + " -s -m 30 --noproxy '' -w ' %{http_connect} %{http_code}\\n' \"$@\" || true; }; ";
    return box.docket("run", "--http-proxy", List.of(flags), "--", "sh", "-c", get + script);
  }

  private static StubServer site() throws IOException {
    return new StubServer((request, wire) -> wire.json(200, "hello"));
  }

  private List<String> decisions(String type) {
    return box.events(type).stream()
        .map(event -> event.get("kind").text() + " " + event.get("port").longOr(0))
        .toList();
  }

  @Test
  void eachRequestAndTunnelIsJudgedAndRecorded() throws IOException {
    try (StubServer allowed = site();
        StubServer other = site()) {
      box.write("p.toml", "[egress]\nallow = ['127.0.0.1:" + allowed.port() + "']\n");
      String script =
          "for u in "
              + allowed.url()
              + "/a?b=c "
              + allowed.url()
              + " "
              + other.url()
              + "; do get -o /dev/null $u; get -o /dev/null -p $u; done";

      assertThat(run(script, "-p", "p.toml", "--max-usd", 1).expect(0).out().lines())
          .containsExactly(" 000 200", " 200 200", " 000 200", " 200 200", " 000 403", " 403 000");
      assertThat(other.connections).hasValue(0);
      assertThat(allowed.requests.get(0).target()).isEqualTo("/a?b=c");
      assertThat(allowed.requests.get(0).headers())
          .containsOnlyKeys("host", "accept", "user-agent");
      assertThat(decisions("net.denied"))
          .containsExactly("proxied " + other.port(), "tunnel " + other.port());
      assertThat(box.verifiedReceipt().get("network").get("tunnels_allowed").longOr(0))
          .isEqualTo(4);
    }
  }

  @Test
  void withoutTheTokenNothingIsRelayed() throws IOException {
    try (StubServer site = site()) {
      String script =
          "for p in '' -p; do get -o /dev/null $p -x http://docket:wrong@${http_proxy#*@} "
              + site.url()
              + "; done";

      assertThat(run(script).expect(0).out().lines()).containsExactly(" 000 407", " 407 000");
      assertThat(site.connections).hasValue(0);
    }
  }

  @Test
  void underACapAProviderIsMeteredOnceOrRefused() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      String call =
          "get -o /dev/null -d '" + LiveRun.chat("") + "' -H content-type:application/json ";
      String direct = provider.url() + "/v1/chat/completions; ";
      String routed = "$OPENAI_BASE_URL/chat/completions; ";

      assertThat(
              run(
                      call + direct + call + routed + call + "-p " + routed + call + "-p " + direct,
                      "--max-usd",
                      1,
                      provider.as("openai"))
                  .expect(0)
                  .out()
                  .lines())
          .containsExactly(" 000 200", " 000 200", " 200 200", " 403 000");
      assertThat(provider.requests).hasSize(3);
      assertThat(box.verifiedReceipt().get("totals").get("cost_usd").text()).isEqualTo("0.016500");
      assertThat(box.events("net.denied").get(0).get("reason").text())
          .contains("cannot be metered");
    }
  }

  @Test
  void withNoCapATunnelToAProviderIsDisclosed() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      assertThat(run("get -p " + provider.url(), provider.as("openai")).expect(0).err())
          .contains("A tunnel was opened to a model provider");
      assertThat(Sandbox.disclosed(box.verifiedReceipt())).contains("unmetered-tunnel");
    }
  }

  @Test
  void aTunnelCarriesWhatTheServerSaysFirstAndMuchMore() throws IOException {
    byte[] bytes = new byte[20 << 20];
    new Random(1).nextBytes(bytes);
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        LiveRun run = box.live("--http-proxy");
        Socket client = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort())) {
      StubServer.background(
          () -> {
            try (Socket accepted = server.accept()) {
              accepted.getOutputStream().write(bytes);
              return true;
            }
          });
      String login =
          Base64.getEncoder()
              .encodeToString(("docket:" + run.url.getPath().replace("/", "")).getBytes(UTF_8));
      client.setSoTimeout(60_000);
      client
          .getOutputStream()
          .write(
              ("CONNECT 127.0.0.1:"
                      + server.getLocalPort()
                      + " HTTP/1.1\r\nproxy-authorization: Basic "
                      + login
                      + "\r\n\r\n")
                  .getBytes(UTF_8));

      assertThat(LiveRun.readUntil(client, "\r\n\r\n")).isEqualTo("HTTP/1.1 200 OK\r\n\r\n");
      assertThat(Arrays.mismatch(client.getInputStream().readAllBytes(), bytes)).isEqualTo(-1);
    }
  }

  @Test
  void aTunnelGoesThroughTheUsersOwnProxy() throws IOException {
    try (StubServer site = site();
        StubServer company = Tunnels.to(site.port())) {
      box.environment.put("HTTPS_PROXY", company.url());
      box.write("p.toml", "[egress]\nmode = 'tunnel'\n");

      assertThat(run("get -p http://site.test/", "-p", "p.toml").expect(0).out())
          .isEqualTo("hello 200 200\n");
      assertThat(company.requests.get(0).target()).isEqualTo("site.test:80");
    }
  }

  @Test
  void aCrowdOfIdleConnectionsMakesRoomForACall() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      while (idle.size() < 4200) {
        idle.add(new Socket(InetAddress.getLoopbackAddress(), run.url.getPort()));
      }

      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
      idle.get(0).setSoTimeout(60_000);
      assertThat(idle.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }
}
