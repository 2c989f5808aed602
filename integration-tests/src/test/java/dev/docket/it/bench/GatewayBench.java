package dev.docket.it.bench;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Calls per second through Docket, with a dollar cap and the ledger on, beside nginx and Portkey.
 */
public final class GatewayBench {
  private static final String PATH = "/v1/chat/completions";
  private static final int WARM_SECONDS = 10;
  private static final int SECONDS = 3;
  private static final int ROUNDS = 3;
  private static final List<String> PORTKEY_HEADERS =
      List.of("x-portkey-provider: openai", "x-portkey-custom-host: %s/v1");

  private record Work(String name, int bytes, int messages, int connections, boolean streamed) {}

  private GatewayBench() {}

  @SuppressWarnings("try") // The servers are only held open.
  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.write(
        "policy.toml",
        "[caps]\nmax_usd = 1000000\n[resilience]\nmax_ledger_bytes = 100000000000\n");
    Bench.row(
        "| Work | Docket calls/s | Of nginx | Times Portkey | p50 us: Docket, nginx, Portkey |"
            + " Docket peak MiB |%n|---|--:|--:|--:|--:|--:|");
    try (Running mock = Nginx.mock(box);
        Running proxy = Nginx.proxy(box);
        Running portkey = portkey(box)) {
      for (Work work :
          List.of(
              new Work("2 KB, 32 connections", 2047, 2, 32, false),
              new Work("200 KB, 32 connections", 204_706, 100, 32, false),
              new Work("50 KB and a 200-event stream, 32 connections", 51_200, 25, 32, true),
              new Work("2 KB, 1 connection", 2047, 2, 1, false),
              new Work("2 MB, 4 connections", 2_000_000, 3000, 4, false))) {
        measure(box, work);
      }
    }
  }

  private static Running portkey(Sandbox box) throws IOException {
    box.environment.put("NODE_ENV", "production");
    Running portkey =
        box.start(
            Sandbox.words(
                "taskset",
                "-c",
                "1",
                Needs.tool("node22/bin/node"),
                Needs.tool("portkey/node_modules/@portkey-ai/gateway/build/start-server.js"),
                "--port=9300",
                "--headless"));
    Await.until("Portkey", () -> portkey.out().contains("9300"));
    return portkey;
  }

  private static void measure(Sandbox box, Work work) throws IOException {
    Path body =
        box.write(
            "body.json",
            Load.request(work.bytes(), work.messages(), work.streamed() ? "\"stream\":true," : ""));
    String base = work.streamed() ? Nginx.STREAM : "";
    List<String> toMock =
        PORTKEY_HEADERS.stream().map(header -> header.replace("%s", Nginx.MOCK + base)).toList();
    String portkeyUrl = "http://127.0.0.1:9300" + PATH;
    List<Load> nginx = new ArrayList<>();
    List<Load> portkey = new ArrayList<>();
    List<Load> docket = new ArrayList<>();
    long calls;
    double peak;
    try (Running run =
        box.start(
            Sandbox.words(
                "taskset",
                "-c",
                "1",
                Bench.waitingRun(
                    "-p", "policy.toml", "--upstream", "openai=" + Nginx.MOCK + base)))) {
      String url = run.firstLine() + "openai" + PATH;
      calls = Load.measure(box, url, List.of(), body, work.connections(), WARM_SECONDS).calls();
      Load.measure(box, portkeyUrl, toMock, body, work.connections(), WARM_SECONDS);
      for (int round = 0; round < ROUNDS; round++) {
        portkey.add(Load.measure(box, portkeyUrl, toMock, body, work.connections(), SECONDS));
        // Portkey goes on with the calls that wrk abandoned, on the core that the next one needs.
        Await.pause(1000);
        nginx.add(
            Load.measure(
                box, Nginx.PROXY + base + PATH, List.of(), body, work.connections(), SECONDS));
        docket.add(Load.measure(box, url, List.of(), body, work.connections(), SECONDS));
      }
      peak = Bench.peakMib(run.process().toHandle());
      run.finish().expect(0);
    }
    Bench.requireCounted(box, calls + docket.stream().mapToLong(Load::calls).sum());
    double ours = median(docket, Load::perSecond);
    Bench.row(
        "| %s | %,.0f | %.2f | %.1f | %,.0f; %,.0f; %,.0f | %.0f |",
        work.name(),
        ours,
        ours / median(nginx, Load::perSecond),
        ours / median(portkey, Load::perSecond),
        median(docket, Load::medianMicros),
        median(nginx, Load::medianMicros),
        median(portkey, Load::medianMicros),
        peak);
  }

  private static double median(List<Load> loads, Function<Load, Double> figure) {
    return Bench.median(loads.stream().map(figure).toList());
  }
}
