package dev.docket.it.bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.mcp.Mcp;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Docket and two bridges add to an echo call on server-everything, for one caller. */
public final class McpBench {
  private static final String TOKEN = "benchmark-token-1";
  private static final String DIRECT = "stdio, direct";
  private static final String WRAPPED = "stdio, `docket mcp`";
  private static final String SERVED = "HTTP to stdio, `docket serve`";
  private static final String SMALL = "hi";
  private static final String LARGE = "word ".repeat(10_000);
  private static final int FRESH_STARTS = 3;
  private static final int WARM_ROUNDS = 5;
  private static final int WARM_UP_CALLS = 40_000;
  private static final Duration WARM_UP = Duration.ofSeconds(10);

  /** What a model takes to ask for its first tool. */
  private static final int FIRST_TURN_MILLIS = 2000;

  private static final String INITIALIZE =
      Mcp.request(
          0,
          "initialize",
          "{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'bench','version':'1'}}");
  private static final String INITIALIZED =
      LiveRun.json("{'jsonrpc':'2.0','method':'notifications/initialized'}");

  private final Sandbox box = Bench.sandbox();
  private final List<String> server = Mcp.installed("mcp-server-everything", "stdio");
  private final Path policy;
  private final List<String> wrapper;
  private final List<Process> processes = new ArrayList<>();
  private final Map<String, McpWay> ways = new LinkedHashMap<>();
  private final Map<McpWay, Long> answered = new HashMap<>();
  private int port = 4000;
  private long ids;

  /** The median milliseconds of each way, in each round. */
  private static final class Column {
    private final Map<String, List<Double>> rounds = new HashMap<>();

    String cell(String way) {
      double millis = Bench.median(rounds.get(way));
      return way.equals(DIRECT)
          ? String.format(Locale.ROOT, "%.2f", millis)
          : String.format(Locale.ROOT, "%+.2f", millis - Bench.median(rounds.get(DIRECT)));
    }
  }

  private McpBench() throws IOException {
    box.environment.put("DOCKET_TOKEN", TOKEN);
    policy =
        box.write(
            "p.toml",
            """
            [caps]
            max_tool_calls = 100000000
            [tools]
            pin = true
            deny = ['get-env']
            deny_arguments = [{ matches = ['/etc/*', '*/.ssh/*'] }]
            """
                + Mcp.local("everything", server));
    Path config =
        box.write(
            "mcp.json",
            JsonText.compact(
                Json.object()
                    .put("mcpServers", Json.object().put("everything", Mcp.entry(server)))));
    Bench.run(box, Bench.docket("mcp", "wrap", "--apply", "-p", policy, config));
    Json entry = JsonReader.parse(Sandbox.read(config)).get("mcpServers").get("everything");
    wrapper =
        Sandbox.words(
            entry.get("command").text(),
            entry.get("args").items().stream().map(Json::text).toList());
  }

  public static void main(String[] arguments) throws IOException {
    new McpBench().run();
  }

  private void run() throws IOException {
    List<Column> columns = Stream.generate(Column::new).limit(4).toList();
    // The warm figures come first, so that the fresh ones have a warm client.
    startAll();
    for (McpWay way : ways.values()) {
      long end = System.nanoTime() + WARM_UP.toNanos();
      for (int calls = 0; calls < WARM_UP_CALLS && System.nanoTime() < end; calls += 110) {
        medianMillis(way, SMALL, 100);
        medianMillis(way, LARGE, 10);
      }
    }
    for (int round = 0; round < WARM_ROUNDS; round++) {
      measure(columns.get(2), SMALL, 200);
      measure(columns.get(3), LARGE, 50);
    }
    for (int start = 0; start < FRESH_STARTS; start++) {
      startAll();
      Await.pause(FIRST_TURN_MILLIS);
      measure(columns.get(0), SMALL, 50);
      measure(columns.get(1), LARGE, 50);
    }
    stopAll();
    Bench.row(
        "| Way, ms | Calls 1 to 50, small | Calls 51 to 100, 50 kB | Warm, small | Warm, 50 kB |%n|"
            + " --- | ---: | ---: | ---: | ---: |");
    for (String way : ways.keySet()) {
      Bench.row(
          "| %s | %s |",
          way, columns.stream().map(column -> column.cell(way)).collect(Collectors.joining(" | ")));
    }
  }

  /** Starts every way anew, and lists its tools. */
  private void startAll() throws IOException {
    stopAll();
    int docket = port++;
    int supergateway = port++;
    int proxy = port++;
    start(Bench.docket("serve", "--port", docket, "-p", policy));
    start(
        Mcp.installed(
            "supergateway",
            "--stdio",
            String.join(" ", server),
            "--outputTransport",
            "streamableHttp",
            "--stateful",
            "--port",
            supergateway,
            "--logLevel",
            "none"));
    start(Mcp.installed("mcp-proxy", "--host", "127.0.0.1", "--port", proxy, "--", server));
    ways.put(DIRECT, McpWay.stdio(start(server)));
    ways.put(WRAPPED, McpWay.stdio(start(wrapper)));
    ways.put(SERVED, new McpWay.Http(docket, "/" + TOKEN + "/mcp/everything"));
    ways.put("HTTP to stdio, supergateway", new McpWay.Http(supergateway, "/mcp"));
    ways.put("HTTP to stdio, mcp-proxy", new McpWay.Http(proxy, "/mcp"));
    for (McpWay way : ways.values()) {
      way.send(INITIALIZE, true);
      way.send(INITIALIZED, false);
      way.send(Mcp.request(++ids, "tools/list", "{}"), true);
    }
  }

  @CanIgnoreReturnValue
  private Process start(List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(box.work.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(box.environment);
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private void stopAll() throws IOException {
    List<ProcessHandle> children = processes.stream().flatMap(Process::descendants).toList();
    processes.forEach(Process::destroy);
    processes.forEach(process -> process.onExit().join());
    if (!ways.isEmpty()) {
      requireCounted(SERVED, box.directory());
      requireCounted(WRAPPED, DocketDirectory.ofUser(box.environment));
    }
    children.forEach(ProcessHandle::destroyForcibly);
    processes.clear();
  }

  private void requireCounted(String way, DocketDirectory directory) throws IOException {
    Bench.requireCounted(
        box, directory, receipt -> receipt.get("tools").get("calls"), answered.get(ways.get(way)));
    directory.clearLatest();
  }

  /** The ways take turns, so that a busy moment does not fall on one alone. */
  private void measure(Column column, String words, int calls) throws IOException {
    for (Map.Entry<String, McpWay> way : ways.entrySet()) {
      column
          .rounds
          .computeIfAbsent(way.getKey(), name -> new ArrayList<>())
          .add(medianMillis(way.getValue(), words, calls));
    }
  }

  @CanIgnoreReturnValue
  private double medianMillis(McpWay way, String words, int calls) throws IOException {
    List<Double> times = new ArrayList<>();
    while (times.size() < calls) {
      String call = Mcp.call(++ids, "echo", "{'message':'" + words + "'}");
      long start = System.nanoTime();
      String answer = way.send(call, true);
      times.add((System.nanoTime() - start) / 1e6);
      if (!answer.contains("Echo: ")) {
        throw new IllegalStateException(answer);
      }
    }
    answered.merge(way, (long) calls, Long::sum);
    return Bench.median(times);
  }
}
