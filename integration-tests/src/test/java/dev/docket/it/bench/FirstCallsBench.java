package dev.docket.it.bench;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;

/** What a fresh run adds to its first calls, before the JIT has seen them. */
public final class FirstCallsBench {
  private static final int CALLS = 100;
  private static final int EVENTS = 50;
  private static final int AGENT_START_MILLIS = 1500;

  /** The names of what an official SDK sends beside its key. */
  private static final List<String> HEADERS =
      List.of("arch", "lang", "os", "package-version", "retry-count", "runtime", "timeout");

  private final Sandbox box;
  private final HttpClient client;

  /** Whether the provider paces its stream, and how long it took over the last one. */
  private volatile boolean paced;

  private volatile long streamNanos;

  private record Api(String name, String provider, String path, String members) {}

  private FirstCallsBench(Sandbox box, HttpClient client) {
    this.box = box;
    this.client = client;
  }

  public static void main(String[] args) throws Exception {
    Sandbox box = Bench.sandbox();
    PrivateCa ca = PrivateCa.create(box.home, "localhost");
    box.environment.put("SSL_CERT_FILE", ca.pem().toString());
    FirstCallsBench bench =
        new FirstCallsBench(
            box,
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(ca.context())
                .build());
    Bench.row(
        "| The first %d calls, of 2 to 100 KB | Apart, ms | Median ms added | The first call, ms"
            + " |%n|---|--:|--:|--:|",
        CALLS);
    try (StubServer plain = StubServer.chat();
        StubServer secure = ca.serve(bench::stream)) {
      bench.measure(
          new Api("Anthropic's streams, over TLS", "anthropic", "/v1/messages", "\"stream\":true,"),
          secure);
      bench.measure(new Api("OpenAI's whole answers", "openai", "/v1/chat/completions", ""), plain);
    }
  }

  private void measure(Api api, StubServer provider) throws IOException {
    URI direct = URI.create(provider.url() + api.path());
    paced = false;
    for (int warm = 0; warm < 50 * CALLS; warm++) {
      millis(direct, api, 1 + warm % CALLS, 0);
      provider.requests.clear();
    }
    paced = true;
    for (int pause : List.of(250, 10)) {
      List<Double> alone = new ArrayList<>();
      List<Double> through = new ArrayList<>();
      try (LiveRun run =
          new LiveRun(box.start(Bench.waitingRun("--max-usd", 100, provider.as(api.provider()))))) {
        URI gateway = URI.create(run.url + api.provider() + api.path());
        Await.pause(AGENT_START_MILLIS);
        for (int call = 1; call <= CALLS; call++) {
          alone.add(millis(direct, api, call, pause / 2));
          through.add(millis(gateway, api, call, pause / 2));
        }
        run.finish().expect(0);
      }
      Bench.requireCounted(box, CALLS);
      Bench.row(
          "| %s | %d | %.2f | %.0f |",
          api.name(), pause, Bench.median(through) - Bench.median(alone), through.get(0));
    }
  }

  /** As an agent calls: one at a time, after a pause, and with a conversation that grows. */
  private double millis(URI url, Api api, int call, int pause) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .header("content-type", "application/json")
            .header("accept-encoding", "gzip, deflate, br")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    Load.request(1000 * (call + 1), call + 1, api.members())));
    HEADERS.forEach(name -> request.header("x-stainless-" + name, "1"));
    Await.pause(pause);
    streamNanos = 0;
    long start = System.nanoTime();
    client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding()).join();
    return (System.nanoTime() - start - streamNanos) / 1e6;
  }

  /** Some words and a tool call, an event a millisecond. */
  private void stream(StubServer.Request request, StubServer.Wire wire) throws IOException {
    long start = System.nanoTime();
    wire.startEvents();
    event(
        wire,
        "message_start",
        ",'message':{'model':'claude-sonnet-4-5','usage':{'input_tokens':900,'output_tokens':1}}");
    event(wire, "content_block_start", ",'index':0,'content_block':{'type':'text','text':''}");
    for (int word = 0; word < EVENTS - 7; word++) {
      event(
          wire,
          "content_block_delta",
          ",'index':0,'delta':{'type':'text_delta','text':'" + Nginx.word(word) + "'}");
    }
    event(
        wire,
        "content_block_start",
        ",'index':1,'content_block':{'type':'tool_use','id':'t1','name':'read','input':{}}");
    event(
        wire,
        "content_block_delta",
        ",'index':1,'delta':{'type':'input_json_delta','partial_json':'{}'}");
    event(wire, "content_block_stop", ",'index':1");
    event(
        wire, "message_delta", ",'delta':{'stop_reason':'tool_use'},'usage':{'output_tokens':50}");
    streamNanos = System.nanoTime() - start;
    event(wire, "message_stop", "");
    wire.end();
  }

  private void event(StubServer.Wire wire, String type, String members) throws IOException {
    wire.chunk(
        LiveRun.json("event: " + type + "\ndata: {'type':'" + type + "'" + members + "}\n\n"));
    if (paced && streamNanos == 0) {
      Await.pause(1);
    }
  }
}
