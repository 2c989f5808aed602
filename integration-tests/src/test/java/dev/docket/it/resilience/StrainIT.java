package dev.docket.it.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.bench.Bench;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import java.io.File;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StrainIT extends SandboxTest {
  private static final String DELTA =
      LiveRun.json("data: {'model':'gpt-5.4','choices':[{'delta':{'content':'word'}}]}\n\n");
  private static final String END =
      LiveRun.json(
          """
          data: {'choices':[],'usage':{'prompt_tokens':10,'completion_tokens':2}}

          data: [DONE]

          """);

  private static long metric(LiveRun run, String name) {
    String metrics =
        run.send(HttpRequest.newBuilder(run.url.resolve("/docket/metrics"))).join().body();
    return new BigDecimal(metrics.replaceFirst("(?s).*\ndocket_" + name + " (\\S+).*", "$1"))
        .setScale(0, RoundingMode.UP)
        .longValue();
  }

  @Test
  void aKilledSupervisorLosesNoCallThatTheProviderSaw() throws Exception {
    Random random = new Random(8);
    for (int round = 0; round < 4; round++) {
      assertThat(Crashes.round(box, random)).isPositive();
    }
  }

  @Test
  void aThousandOpenStreamsEndWithNothingLeftOver() throws Exception {
    Needs.that(Files.exists(Path.of("/proc/self/status")), "Linux");
    CountDownLatch allOpen = new CountDownLatch(1);
    String body = LiveRun.chat("'stream':true,'max_tokens':5");
    List<Socket> clients = new ArrayList<>();
    box.environment.put(
        "JDK_JAVA_OPTIONS", "-Ddev.docket.shaded.io.netty.leakDetection.level=paranoid");
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  wire.startEvents();
                  wire.chunk(DELTA);
                  allOpen.await();
                  wire.chunk(END);
                  wire.end();
                });
        LiveRun run =
            new LiveRun(
                box.start(
                    Bench.docket(
                        "run",
                        provider.as("openai"),
                        "--max-usd",
                        "100",
                        "--",
                        "sh",
                        "-c",
                        "echo $DOCKET_PROXY_URL; exec cat")))) {
      for (int i = 0; i < 1000; i++) {
        clients.add(run.open(LiveRun.CHAT, body.length(), body));
      }
      for (Socket client : clients) {
        LiveRun.readUntil(client, DELTA);
      }
      assertThat(metric(run, "calls_unsettled")).isEqualTo(1000);
      for (Socket client : clients.subList(0, 100)) {
        client.close();
      }
      Await.until("the hang-ups", () -> metric(run, "calls_unsettled") == 900);
      allOpen.countDown();
      for (Socket client : clients.subList(100, 1000)) {
        LiveRun.readUntil(client, "[DONE]");
        client.close();
      }
      ProcessHandle supervisor = run.supervisor.process().toHandle();
      Await.until(
          "the sockets to close",
          () -> new File("/proc/" + supervisor.pid() + "/fd").list().length < 50);
      assertThat(
              List.of(
                  metric(run, "calls_unsettled"),
                  metric(run, "held_usd"),
                  metric(run, "request_bytes")))
          .containsOnly(0L);
      assertThat(Bench.peakMib(supervisor)).isLessThan(200);
      assertThat(run.finish().expect(0).err()).doesNotContain("LEAK");
      assertThat(provider.requests).hasSize(1000);
    }
    Json totals = box.verifiedReceipt().get("totals");
    assertThat(
            List.of(
                totals.get("usage_reported_calls").longOr(0),
                totals.get("usage_estimated_calls").longOr(0)))
        .containsExactly(900L, 100L);
  }

  @Test
  void slowIdleAndMalformedClientsCostLittleAndDelayNobody() throws Exception {
    List<Socket> idlers = new ArrayList<>();
    try (StubServer provider = StubServer.chat();
        LiveRun run = box.live(provider.as("openai"))) {
      for (int i = 0; i < 300; i++) {
        idlers.add(
            i % 2 == 0
                ? run.open(LiveRun.CHAT, 60 << 20, "{\"model\":")
                : new Socket(InetAddress.getLoopbackAddress(), run.url.getPort()));
      }
      for (String junk :
          List.of(
              "\0\1\2 \r\n\r\n",
              "POST / HTTP/1.1\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\n",
              "GET /" + "a".repeat(40_000) + " HTTP/1.1\r\n\r\n")) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort())) {
          socket.getOutputStream().write(junk.getBytes(UTF_8));
          assertThat(LiveRun.readUntil(socket, "\r\n")).contains(" 400 ");
        }
      }
      assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
      assertThat(metric(run, "request_bytes")).isBetween(1L, 1L << 20);
      for (Socket idler : idlers) {
        idler.close();
      }
      Await.until("the memory to be given back", () -> metric(run, "request_bytes") == 0);
    }
  }

  @Test
  void aConnectionThatTheUpstreamClosedWhileIdleIsNotUsedAgain() throws Exception {
    Semaphore closed = new Semaphore(0);
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  wire.json(200, StubServer.chatAnswer(1, 1));
                  Await.pause(20);
                  wire.socket().close();
                  closed.release();
                });
        LiveRun run = box.live(provider.as("openai"))) {
      for (int i = 0; i < 20; i++) {
        assertThat(run.post(LiveRun.CHAT, LiveRun.chat("")).statusCode()).isEqualTo(200);
        closed.acquire();
      }
      assertThat(provider.requests).hasSize(20);
    }
  }
}
