package dev.docket.it.bench;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/**
 * Short commands from start to exit, and the first calls of a run, before the JIT has seen them.
 */
public final class StartBench {
  private static final int CALLS = 100;

  private StartBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    Bench.row("| Command | Median s |%n|---|--:|");
    for (List<String> command :
        List.of(List.of("run", "--", "true"), List.of("verify"), List.of("--help"))) {
      Bench.row(
          "| `docket %s` | %.2f |",
          String.join(" ", command), Bench.seconds(box, 9, Bench.docket(command)));
    }
    Bench.row(
        "%n| The first %d calls of a run, 2 to 100 KB | Median ms added | The first call, ms"
            + " |%n|---|--:|--:|",
        CALLS);
    try (StubServer provider = StubServer.chat()) {
      URI direct = URI.create(provider.url() + "/v1/chat/completions");
      for (int warm = 0; warm < 50 * CALLS; warm++) {
        millis(direct, 1 + warm % CALLS, 0);
        provider.requests.clear();
      }
      for (int pause : List.of(250, 10)) {
        List<Double> alone = new ArrayList<>();
        List<Double> through = new ArrayList<>();
        try (LiveRun run =
            new LiveRun(box.start(Bench.waitingRun("--max-usd", 100, provider.as("openai"))))) {
          for (int call = 1; call <= CALLS; call++) {
            alone.add(millis(direct, call, pause / 2));
            through.add(millis(URI.create(run.url + LiveRun.CHAT), call, pause / 2));
          }
          run.finish().expect(0);
        }
        Bench.requireCounted(box, CALLS);
        Bench.row(
            "| %d ms apart | %.2f | %.0f |",
            pause, Bench.median(through) - Bench.median(alone), through.get(0));
      }
    }
  }

  /** As an agent calls: one at a time, after a pause, and with a conversation that grows. */
  private static double millis(URI url, int call, int pause) {
    HttpRequest request =
        HttpRequest.newBuilder(url)
            .header("content-type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofString(Load.request(1000 * (call + 1), call + 1, "")))
            .build();
    Await.pause(pause);
    long start = System.nanoTime();
    LiveRun.HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join();
    return (System.nanoTime() - start) / 1e6;
  }
}
