package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Outcome;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.server.Exchange;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One server process, and the HTTP exchanges among which its messages are shared out. */
final class LocalSession {
  private static final String SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";
  private static final Duration SWEEP = Duration.ofSeconds(2);

  /** A client that kept a stream open and has closed it is gone; of others only silence tells. */
  private static final Duration AFTER_STREAM = Duration.ofSeconds(10);

  private static final Duration AFTER_SILENCE = Duration.ofMinutes(30);
  private static final int MOST_HELD = 256;

  private final String id;
  private final boolean shared;
  private final ServerPipe pipe;
  private final Inspector inspector;
  private final Commits commits;
  private final EventLoop loop;
  private final Leg unasked;
  private final Map<String, Asked> asked = new LinkedHashMap<>();
  private final Deque<byte[]> held = new ArrayDeque<>();
  private @Nullable LocalAnswer listener;
  private long aliases;
  private long lastUsed = System.nanoTime();
  private boolean ended;

  /**
   * A request on its way, with its id and progress token as the client spelled them.
   *
   * @param alias the id that the server got instead, where ids of clients could collide
   */
  private record Asked(
      LocalAnswer answer,
      String id,
      String token,
      String tokenKey,
      @Nullable String alias,
      boolean subscribes) {}

  LocalSession(
      String id,
      boolean shared,
      ServerPipe pipe,
      Inspector inspector,
      Commits commits,
      EventLoop loop) {
    this.id = id;
    this.shared = shared;
    this.pipe = pipe;
    this.inspector = inspector;
    this.commits = commits;
    this.loop = loop;
    this.unasked = new Leg(id);
    pipe.read(this::receive, this::end);
    Channels.later(loop, SWEEP, this::sweep);
  }

  void post(Exchange exchange, Span whole, Leg leg) {
    lastUsed = System.nanoTime();
    List<Span> messages = whole.messages();
    int requests = (int) messages.stream().filter(Rpc::isRequest).count();
    LocalAnswer answer = new LocalAnswer(exchange, leg, requests, shared ? null : id);
    Map<Span, String> edits = new HashMap<>();
    for (Span message : messages) {
      if (Rpc.isRequest(message)) {
        ask(message, answer, edits);
      } else if (Rpc.method(message).equals(Rpc.CANCELLED) && !shared) {
        Asked cancelled = asked.remove(message.get("params").get("requestId").key());
        if (cancelled != null) {
          commits.then(() -> cancelled.answer().respond(null, ""));
        }
      }
    }
    if (shared) {
      exchange.onClientGone(() -> cancel(answer));
    }
    byte[] bytes = whole.replacing(edits);
    commits.then(
        () ->
            answer.sent =
                pipe.write(bytes, requests > 0 ? null : () -> exchange.reply(Wire.accepted())));
  }

  private void ask(Span request, LocalAnswer answer, Map<Span, String> edits) {
    Span given = request.get("id");
    Span token = request.get("params").get("_meta").get("progressToken");
    String key = given.key();
    String alias = null;
    if (shared || asked.containsKey(key)) {
      key = "\"docket-" + ++aliases;
      alias = key + "\"";
      edits.put(given, alias);
      if (shared) {
        edits.put(token, alias);
      }
    }
    asked.put(
        key,
        new Asked(
            answer,
            given.toString(),
            token.toString(),
            shared ? key : token.key(),
            alias,
            Rpc.method(request).equals("subscriptions/listen")));
  }

  /** A stateless client cancels by closing its stream; a stdio server must be told in words. */
  private void cancel(LocalAnswer answer) {
    inspector.abandon(answer.leg, Outcome.CANCELLED, "cancelled");
    for (Asked request : List.copyOf(asked.values())) {
      if (request.answer().equals(answer)) {
        asked.values().remove(request);
        byte[] notice =
            ("{\"jsonrpc\":\"2.0\",\"method\":\""
                    + Rpc.CANCELLED
                    + "\",\"params\":{\"requestId\":"
                    + request.alias()
                    + "}}")
                .getBytes(UTF_8);
        commits.then(() -> pipe.write(notice, null));
      }
    }
  }

  void listen(Exchange exchange) {
    if (listener != null) {
      listener.respond(null, "");
    }
    listener = new LocalAnswer(exchange, unasked, 1, id);
    listener.beginStream();
    held.forEach(listener::push);
    held.clear();
  }

  private void receive(byte[] line) {
    Span whole = inspector.read(line);
    if (whole.isArray()) {
      whole.items().forEach(message -> deliver(inspector.read(message.toBytes())));
    } else {
      deliver(whole);
    }
  }

  private void deliver(Span message) {
    if (ended || !message.isObject()) {
      return;
    }
    boolean response = !message.get("method").exists();
    Asked request = response ? asked.remove(message.get("id").key()) : causeOf(message);
    Span restored =
        request == null || request.alias() == null
            ? message
            : inspector.read(message.replacing(restore(message, request, response)));
    byte[] changed =
        inspector.fromServer(restored, request == null ? unasked : request.answer().leg);
    byte[] bytes = changed == null ? restored.toBytes() : changed;
    if (response && request != null) {
      pipe.answered(request.answer().sent);
      String code = message.get("error").get("code").toString();
      commits.then(() -> request.answer().respond(bytes.length == 0 ? null : bytes, code));
    } else if (!response && bytes.length > 0) {
      commits.then(() -> push(bytes, request));
    }
  }

  private Map<Span, String> restore(Span message, Asked request, boolean response) {
    Map<Span, String> edits = new HashMap<>();
    edits.put(
        message.get(response ? "result" : "params").get("_meta").get(SUBSCRIPTION), request.id());
    if (response) {
      edits.put(message.get("id"), request.id());
    } else if (shared && !request.token().isEmpty()) {
      edits.put(message.get("params").get("progressToken"), request.token());
    }
    return edits;
  }

  /**
   * The request on whose stream a server's own message belongs, as far as stdio lets that be told.
   */
  private @Nullable Asked causeOf(Span message) {
    Span params = message.get("params");
    Span subscription = params.get("_meta").get(SUBSCRIPTION);
    if (subscription.exists()) {
      return asked.get(subscription.key());
    } else if (params.get("progressToken").exists()) {
      String token = params.get("progressToken").key();
      return asked.values().stream()
          .filter(request -> request.tokenKey().equals(token))
          .findFirst()
          .orElse(null);
    }
    boolean duringACall =
        Rpc.isRequest(message) || Rpc.method(message).equals("notifications/message");
    List<Asked> open =
        asked.values().stream()
            .filter(request -> !request.subscribes() && !request.answer().client.isOver())
            .toList();
    // Among stateless clients a guess could show one client's message to another.
    return !duringACall || open.isEmpty() || (shared && open.size() > 1)
        ? null
        : open.get(open.size() - 1);
  }

  private void push(byte[] message, @Nullable Asked cause) {
    if (cause != null) {
      cause.answer().push(message);
    } else if (listener != null && !listener.client.isOver()) {
      listener.push(message);
    } else if (!shared) {
      if (held.size() == MOST_HELD) {
        held.remove();
      }
      held.add(message);
    }
  }

  private void sweep() {
    if (!isIdle()) {
      lastUsed = System.nanoTime();
    } else if (System.nanoTime() - lastUsed
        > (listener == null ? AFTER_SILENCE : AFTER_STREAM).toNanos()) {
      end("the client has gone");
    }
    if (!ended) {
      Channels.later(loop, SWEEP, this::sweep);
    }
  }

  void end(String why) {
    if (ended) {
      return;
    }
    ended = true;
    pipe.close();
    for (Asked request : asked.values()) {
      inspector.abandon(request.answer().leg, Outcome.UNKNOWN, why);
      byte[] error = Rpc.error(request.id(), Rpc.SERVER_LOST, why).getBytes(UTF_8);
      commits.then(() -> request.answer().respond(error, ""));
    }
    asked.clear();
    LocalAnswer stream = listener;
    if (stream != null) {
      commits.then(() -> stream.respond(null, ""));
    }
  }

  String id() {
    return id;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isIdle() {
    return (listener == null || listener.client.isOver())
        && asked.values().stream().allMatch(request -> request.answer().client.isOver());
  }

  long lastUsed() {
    return lastUsed;
  }
}
