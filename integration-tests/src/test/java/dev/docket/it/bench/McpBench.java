package dev.docket.it.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.mcp.Mcp;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What Docket and two bridges add to an echo call on server-everything, for one caller. */
public final class McpBench {
  private static final String TOKEN = "benchmark-token-1";
  private static final int ROUNDS = 5;
  private static final int FIRST_CALLS = 500;
  private static final int WARM_UP_CALLS = 20_000;
  private static final Duration IDLE = Duration.ofSeconds(3);
  private static final String INITIALIZE =
      Mcp.request(
          0,
          "initialize",
          "{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'bench','version':'1'}}");
  private static final String INITIALIZED =
      LiveRun.json("{'jsonrpc':'2.0','method':'notifications/initialized'}");
  private static long ids;

  /** Sends a message, and returns text that holds the answer if one is awaited. */
  private interface Way {
    @CanIgnoreReturnValue
    String send(String message, boolean answered) throws IOException;
  }

  private McpBench() {}

  public static void main(String[] arguments) throws IOException {
    Sandbox box = Bench.sandbox();
    box.environment.put("DOCKET_TOKEN", TOKEN);
    List<String> server = Mcp.installed("mcp-server-everything", "stdio");
    Path policy =
        box.write(
            "p.toml",
            "[caps]\n"
                + "max_tool_calls = 100000000\n"
                + "[tools]\n"
                + "pin = true\n"
                + "deny = ['get-env']\n"
                + "deny_arguments = [{ matches = '/etc/*' }]\n"
                + Mcp.local("everything", server));
    box.start(Bench.docket("serve", "--port", 4000, "-p", policy));
    box.start(
        Mcp.installed(
            "supergateway",
            "--stdio",
            String.join(" ", server),
            "--outputTransport",
            "streamableHttp",
            "--stateful",
            "--port",
            4001,
            "--logLevel",
            "none"));
    box.start(Mcp.installed("mcp-proxy", "--host", "127.0.0.1", "--port", 4002, "--", server));
    Path config =
        box.write(
            "mcp.json",
            JsonText.compact(
                Json.object()
                    .put(
                        "mcpServers",
                        Json.object()
                            .put(
                                "everything",
                                Json.object()
                                    .put("command", server.get(0))
                                    .put(
                                        "args", Json.strings(server.subList(1, server.size())))))));
    Bench.run(box, Bench.docket("mcp", "wrap", "--apply", "-p", policy, config));
    Json entry = JsonReader.parse(Sandbox.read(config)).get("mcpServers").get("everything");

    Map<String, Way> ways = new LinkedHashMap<>();
    ways.put("stdio, direct", stdio(box, server));
    ways.put(
        "stdio, `docket mcp`",
        stdio(
            box,
            Sandbox.words(
                entry.get("command").text(),
                entry.get("args").items().stream().map(Json::text).toList())));
    ways.put("HTTP to stdio, `docket serve`", new Http(4000, "/" + TOKEN + "/mcp/everything"));
    ways.put("HTTP to stdio, supergateway", new Http(4001, "/mcp"));
    ways.put("HTTP to stdio, mcp-proxy", new Http(4002, "/mcp"));
    Map<String, Double> first = new HashMap<>();
    for (String name : ways.keySet()) {
      Way way = ways.get(name);
      way.send(INITIALIZE, true);
      way.send(INITIALIZED, false);
      way.send(Mcp.request(++ids, "tools/list", "{}"), true);
      first.put(name, medianMillis(way, "hi", FIRST_CALLS));
      medianMillis(way, "hi", WARM_UP_CALLS);
    }
    Map<String, Double> small = measure(ways, "hi", 600);
    Map<String, Double> large = measure(ways, "word ".repeat(10_000), 200);
    Bench.row(
        "| Way | First 500 calls, ms | Warm, ms | Added, ms | At 50 kB, ms | Added, ms |%n| --- |"
            + " ---: | ---: | ---: | ---: | ---: |");
    for (String name : ways.keySet()) {
      Bench.row(
          "| %s | %.2f | %.3f | %.3f | %.2f | %.2f |",
          name,
          first.get(name),
          small.get(name),
          small.get(name) - small.get("stdio, direct"),
          large.get(name),
          large.get(name) - large.get("stdio, direct"));
    }
  }

  /** The ways take turns, so that a busy moment does not fall on one alone. */
  private static Map<String, Double> measure(Map<String, Way> ways, String words, int calls)
      throws IOException {
    Map<String, List<Double>> rounds = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (Map.Entry<String, Way> way : ways.entrySet()) {
        rounds
            .computeIfAbsent(way.getKey(), name -> new ArrayList<>())
            .add(medianMillis(way.getValue(), words, calls));
      }
    }
    return rounds.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> Bench.median(each.getValue())));
  }

  @CanIgnoreReturnValue
  private static double medianMillis(Way way, String words, int calls) throws IOException {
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
    return Bench.median(times);
  }

  private static Way stdio(Sandbox box, List<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(box.work.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(box.environment);
    Process process = builder.start();
    BufferedReader out = process.inputReader(UTF_8);
    return (message, answered) -> {
      process.getOutputStream().write((message + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      String line = "";
      while (answered && !line.contains("\"id\"")) {
        line = out.readLine();
      }
      return line;
    };
  }

  /**
   * One kept connection, read on the caller's own thread, and renewed before a server would close
   * it as idle.
   */
  private static final class Http implements Way {
    private final int port;
    private Socket socket;
    private BufferedReader in;
    private final String head;
    private String session = "";
    private long lastUsed;

    Http(int port, String path) throws IOException {
      Mcp.awaitPort(port);
      this.port = port;
      head =
          "POST "
              + path
              + " HTTP/1.1\r\nhost: 127.0.0.1:"
              + port
              + "\r\n"
              + "content-type: application/json\r\n"
              + "accept: application/json, text/event-stream\r\n";
    }

    @Override
    public String send(String message, boolean answered) throws IOException {
      if (socket == null || System.nanoTime() - lastUsed > IDLE.toNanos()) {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
      }
      lastUsed = System.nanoTime();
      socket
          .getOutputStream()
          .write(
              (head + session + "content-length: " + message.length() + "\r\n\r\n" + message)
                  .getBytes(UTF_8));
      int length = -1;
      for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
        String lower = line.toLowerCase(Locale.ROOT);
        session = lower.startsWith("mcp-session-id:") ? line + "\r\n" : session;
        length =
            lower.startsWith("content-length:")
                ? Integer.parseInt(line.substring(15).strip())
                : length;
      }
      StringBuilder body = new StringBuilder();
      if (length >= 0) {
        return read(length);
      }
      for (int size = -1; size != 0; in.readLine()) {
        size = Integer.parseInt(in.readLine(), 16);
        body.append(read(size));
      }
      return body.toString();
    }

    private String read(int length) throws IOException {
      char[] text = new char[length];
      for (int at = 0; at < length; ) {
        int read = in.read(text, at, length - at);
        if (read < 0) {
          throw new EOFException();
        }
        at += read;
      }
      return new String(text);
    }
  }
}
