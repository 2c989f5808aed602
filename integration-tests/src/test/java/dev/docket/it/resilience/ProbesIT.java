package dev.docket.it.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesIT extends SandboxTest {
  private static HttpResponse<String> get(LiveRun run, String path, String... header) {
    HttpRequest.Builder request = HttpRequest.newBuilder(run.url.resolve(path));
    return run.send(header.length == 0 ? request : request.headers(header)).join();
  }

  @Test
  void probesNeedNoTokenButRefusePagesAndForeignHosts() throws Exception {
    try (LiveRun run = box.live()) {
      Json health = JsonReader.parse(get(run, "/docket/healthz").body());
      assertThat(health.get("status").text()).isEqualTo("ok");
      assertThat(box.ledger().getFileName().toString()).startsWith(health.get("session").text());
      assertThat(get(run, "docket/readyz").statusCode()).isEqualTo(200);
      assertThat(get(run, "/docket/metrics", "origin", "https://page.test").statusCode())
          .isEqualTo(403);
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort())) {
        socket
            .getOutputStream()
            .write("GET /docket/metrics HTTP/1.1\r\nhost: rebound.test\r\n\r\n".getBytes(UTF_8));
        assertThat(LiveRun.readUntil(socket, "\r\n")).contains("403");
      }
    }
  }

  @Test
  void metricsFollowTheRunAndPassPromtool() throws Exception {
    Path promtool = Needs.tool("promtool");
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"), "--max-calls-per-minute", "2");
        Running check = box.start(Sandbox.words(promtool, "check", "metrics"))) {
      IntStream.range(0, 3).forEach(i -> run.post(LiveRun.CHAT, LiveRun.chat("")));
      String metrics = get(run, "/docket/metrics").body();
      assertThat(metrics.lines())
          .contains(
              "docket_boundary_requests_total 4",
              "docket_model_calls_total 2",
              "docket_model_denied_total 1",
              "docket_rate_limited_total 1",
              "docket_breaker_state 0",
              "docket_ledger_degraded 0")
          .anyMatch(line -> line.matches("docket_cost_usd 0\\.0110*"))
          .anyMatch(line -> line.startsWith("docket_events_total "));
      check.process().getOutputStream().write(metrics.getBytes(UTF_8));
      assertThat(check.finish().expect(0).err()).isEmpty();
    }
  }

  @Test
  void aRealOutageOpensTheBreakerAndAProbeClosesIt() throws Exception {
    box.write("p.toml", "[resilience]\nbreaker_threshold = 2\nbreaker_cooldown_seconds = 3\n");
    AtomicInteger status = new AtomicInteger(429);
    try (StubServer provider =
            new StubServer(
                (request, wire) -> wire.json(status.get(), StubServer.chatAnswer(1, 1)));
        LiveRun run = box.live("-p", "p.toml", provider.as("openai"))) {
      Supplier<Integer> call = () -> run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode();
      assertThat(Stream.generate(call).limit(3)).containsOnly(429);
      status.set(500);
      assertThat(Stream.generate(call).limit(3)).containsExactly(500, 500, 503);
      status.set(200);
      Await.until("the cool-down", () -> get(run, "/docket/readyz").statusCode() == 200);
      assertThat(Stream.generate(call).limit(2)).containsOnly(200);
      assertThat(provider.requests).hasSize(7);
    }
    assertThat(box.events("x-docket.breaker"))
        .extracting(event -> event.get("state").text())
        .containsExactly("open", "half_open", "closed");
  }

  @Test
  void anAgentCannotFloodTheLedgerPastItsCeiling() throws Exception {
    box.write("p.toml", "[caps]\non_breach = 'deny'\n[resilience]\nmax_ledger_bytes = 100000\n");
    try (LiveRun run = box.live("-p", "p.toml")) {
      Await.until(
          "a refusal",
          () ->
              run.post("docket/note", "{\"message\":\"" + "x ".repeat(1000) + "\"}").statusCode()
                  == 503);
      run.supervisor.await().expect(42);
    }
    assertThat(Files.size(box.ledger())).isBetween(80_000L, 100_000L);
    assertThat(box.verifiedReceipt().get("session").get("breached").text())
        .isEqualTo("max_ledger_bytes");
  }
}
