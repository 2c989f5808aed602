package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.docket.gateway.dialect.Operation;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.gateway.dialect.ScriptedAnswer;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scripted provider that speaks OpenAI's, Anthropic's and Gemini's shapes, and needs no key. */
public final class FakeUpstream implements AutoCloseable {
  private final Script script;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong calls = new AtomicLong();

  /**
   * What it answers.
   *
   * @param steps how many different answers it has; the last repeats for ever
   * @param model the model that it names; null for the one asked for
   */
  public record Script(
      long steps, long inputTokens, long outputTokens, Duration delay, @Nullable String model) {}

  /** Starts serving. */
  public FakeUpstream(InetSocketAddress address, Script script) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.script = script;
    this.server = HttpServer.create(address, 1024);
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  /** One on a free loopback port, whose every answer has this usage. */
  public static FakeUpstream onLoopback(long inputTokens, long outputTokens) throws IOException {
    return new FakeUpstream(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        new Script(Long.MAX_VALUE, inputTokens, outputTokens, Duration.ZERO, null));
  }

  public String url() {
    InetAddress host = server.getAddress().getAddress();
    return "http://"
        + (host instanceof Inet6Address ? "[" + host.getHostAddress() + "]" : host.getHostAddress())
        + ":"
        + server.getAddress().getPort();
  }

  /** The model calls that have reached it. */
  public long calls() {
    return calls.get();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] bytes = exchange.getRequestBody().readAllBytes();
      String path = exchange.getRequestURI().getPath();
      Operation operation = Operation.of(exchange.getRequestMethod(), path);
      if (operation.kind() != Operation.Kind.METERED) {
        boolean health = path.equals("/healthz");
        send(
            exchange,
            health ? 200 : 404,
            health
                ? Json.object().put("calls", calls()).put("status", "ok")
                : ErrorShape.OPENAI.body(404, "not_found", "no such path"));
        return;
      }
      RequestBody body = new RequestBody(bytes, 0, bytes.length);
      String model =
          Stream.of(script.model(), operation.model(), body.model())
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(GatewayClient.USUAL_MODEL);
      String text = "Scripted answer " + Math.min(calls.incrementAndGet(), script.steps()) + ".";
      ScriptedAnswer answer =
          new ScriptedAnswer(path, model, text, script.inputTokens(), script.outputTokens());
      Thread.sleep(script.delay().toMillis());
      if (body.member("stream").isTrue() || path.contains(":stream")) {
        stream(exchange, answer.events(body.member("stream_options.include_usage").isTrue()));
      } else {
        send(exchange, 200, answer.whole());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void stream(HttpExchange exchange, List<String> events) throws IOException {
    exchange.getResponseHeaders().set("content-type", "text/event-stream");
    exchange.sendResponseHeaders(200, 0);
    for (String event : events) {
      exchange.getResponseBody().write(event.getBytes(UTF_8));
      exchange.getResponseBody().flush();
    }
  }

  private static void send(HttpExchange exchange, int status, Json body) throws IOException {
    byte[] bytes = JsonText.compact(body).getBytes(UTF_8);
    exchange.getResponseHeaders().set("content-type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
