package dev.docket.gateway.mcp;

import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Outcome;
import dev.docket.gateway.mcp.inspect.Verdict;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.ledger.text.BadInputException;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Serves a stdio server over Streamable HTTP. A client with a session gets a process of its own;
 * stateless clients share one.
 */
final class LocalServer implements Endpoint {
  private static final int MOST_SESSIONS = 64;
  private static final String SHARED = "shared";

  private final McpServerSpec.Local server;
  private final Inspector inspector;
  private final Commits commits;
  private final ServerProcesses processes;
  private final Map<String, LocalSession> sessions = new HashMap<>();

  LocalServer(
      McpServerSpec.Local server, Inspector inspector, Commits commits, ServerProcesses processes) {
    this.server = server;
    this.inspector = inspector;
    this.commits = commits;
    this.processes = processes;
  }

  @Override
  public void serve(Exchange exchange, String rest) {
    HttpMethod method = exchange.request().method();
    String id = exchange.request().headers().get(Wire.SESSION);
    sessions.values().removeIf(LocalSession::hasEnded);
    LocalSession session = id == null || id.equals(SHARED) ? null : sessions.get(id);
    if ((id != null && session == null) || !(rest.isEmpty() || rest.startsWith("?"))) {
      exchange.reply(Wire.error(404, "no such path or session"));
    } else if (method.equals(HttpMethod.POST)) {
      post(exchange, session);
    } else if (session != null && method.equals(HttpMethod.GET)) {
      session.listen(exchange);
    } else if (session != null && method.equals(HttpMethod.DELETE)) {
      session.end("the client ended the session");
      commits.then(() -> exchange.reply(Wire.accepted().withStatus(200)));
    } else {
      exchange.reply(
          Wire.error(405, "POST a message; GET and DELETE need a session").with("allow", "POST"));
    }
  }

  private void post(Exchange exchange, @Nullable LocalSession known) {
    Leg leg = new Leg(known == null ? Wire.randomId() : known.id());
    Verdict verdict =
        Wire.inspect(
            exchange,
            inspector,
            leg,
            message -> known == null ? withoutSession(exchange, message) : null);
    if (verdict instanceof Verdict.Refuse refusal) {
      commits.then(() -> exchange.reply(Wire.reply(refusal)));
    } else if (verdict instanceof Verdict.Forward forward) {
      try {
        LocalSession session =
            known != null ? known : session(forward.message(), leg, exchange.loop());
        session.post(exchange, forward.message(), leg);
      } catch (IOException e) {
        String why =
            "cannot start the MCP server " + server.name() + ": " + BadInputException.cause(e);
        List<String> errors = inspector.abandon(leg, Outcome.NOT_SENT, why);
        commits.then(
            () ->
                exchange.reply(
                    errors.isEmpty()
                        ? Wire.error(502, "cannot start the MCP server")
                        : Wire.json(502, errors.get(0))));
      }
    }
  }

  /** What an HTTP server owes its stateless clients, and a stdio server cannot check. */
  private static Verdict.@Nullable Refuse withoutSession(Exchange exchange, Span message) {
    HttpHeaders headers = exchange.request().headers();
    if (Rpc.isModern(message)) {
      boolean stated =
          headers.contains("mcp-method")
              && (headers.contains("mcp-name") || !Rpc.method(message).equals(Rpc.CALL))
              && message
                  .get("params")
                  .get("_meta")
                  .get(Rpc.VERSION)
                  .text()
                  .equals(headers.get("mcp-protocol-version"));
      return stated
          ? null
          : new Verdict.Refuse(
              400,
              Rpc.error(
                  Rpc.id(message),
                  Rpc.HEADER_MISMATCH,
                  "MCP-Protocol-Version, Mcp-Method and Mcp-Name must equal the body"));
    }
    return Rpc.method(message).equals("initialize") || headers.contains("mcp-method")
        ? null
        : new Verdict.Refuse(
            400,
            Rpc.error(
                Rpc.id(message),
                Rpc.INVALID_REQUEST,
                "send initialize first, and then its Mcp-Session-Id"));
  }

  private LocalSession session(Span first, Leg leg, EventLoop loop) throws IOException {
    boolean shared = Rpc.isModern(first) || !Rpc.method(first).equals("initialize");
    String id = shared ? SHARED : leg.session();
    LocalSession session = sessions.get(id);
    if (session == null) {
      if (sessions.size() >= MOST_SESSIONS) {
        sessions.values().stream()
            .filter(LocalSession::isIdle)
            .min(Comparator.comparingLong(LocalSession::lastUsed))
            .orElseThrow(() -> new IOException("64 sessions are busy"))
            .end("the session made room for another");
      }
      session =
          new LocalSession(
              id, shared, new ServerPipe(server, processes, loop), inspector, commits, loop);
      sessions.put(id, session);
    }
    return session;
  }

  void close() {
    sessions.values().forEach(session -> session.end("the run has ended"));
  }
}
