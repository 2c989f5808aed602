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
    try (StubServer provider = StubServer.chat()) {
      URI direct = URI.create(provider.url() + "/v1/chat/completions");
      for (int warm = 0; warm < 5; warm++) {
        medianMillis(direct);
      }
      double alone = medianMillis(direct);
      try (LiveRun run =
          new LiveRun(box.start(Bench.waitingRun("--max-usd", 100, provider.as("openai"))))) {
        Bench.row(
            "%nThe first %d calls of a fresh run, 2 to 100 KB: median %.2f ms added",
            CALLS, medianMillis(URI.create(run.url + LiveRun.CHAT)) - alone);
        run.finish().expect(0);
      }
      Bench.requireCounted(box, CALLS);
    }
  }

  /** As an agent calls: one at a time, with pauses, and with a conversation that grows. */
  private static double medianMillis(URI url) {
    List<Double> times = new ArrayList<>();
    for (int call = 1; call <= CALLS; call++) {
      HttpRequest request =
          HttpRequest.newBuilder(url)
              .header("content-type", "application/json")
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      Load.request(1000 * (call + 1), call + 1, "")))
              .build();
      Await.pause(10);
      long start = System.nanoTime();
      LiveRun.HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join();
      times.add((System.nanoTime() - start) / 1e6);
    }
    return Bench.median(times);
  }
}
