package dev.docket.supervisor.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.Wrappers;
import dev.docket.gateway.mcp.inspect.Prelude;
import dev.docket.gateway.mcp.rpc.LineReader;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.mcp.rule.Pins;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.javaagent.join.JoinException;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.McpProcesses;
import dev.docket.supervisor.process.Signals;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Stands between a client and a stdio server, and lets the gateway judge each line on its way. */
public final class Wrapper {
  private static final int TERMINATED = 143;
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  private final McpServerSpec.Local spec;
  private final Policy policy;
  private final Membership membership;
  private final Prelude prelude;
  private final String mark = UUID.randomUUID().toString().replace("-", "");
  private final String route = Wrappers.ROUTE + "/" + mark + "/";
  private final OutputStream client = new FileOutputStream(FileDescriptor.out);

  /** Completes when the server is to be stopped, with the failure that is the cause if one is. */
  private final CompletableFuture<Optional<String>> stop = new CompletableFuture<>();

  /**
   * Prepares to wrap a server.
   *
   * @param policy the wrapper's own, whose rules for tools apply beside the run's
   */
  public Wrapper(
      McpServerSpec.Local spec, Policy policy, Membership membership, DocketDirectory user) {
    this.spec = spec;
    this.policy = policy;
    this.membership = membership;
    this.prelude =
        new Prelude(
            spec.name(),
            ToolRules.of(policy.document()),
            Pins.of(user, spec.name(), spec.source()));
  }

  /**
   * Relays until the client or the server has gone, and returns the server's exit code.
   *
   * @throws BadInputException if the server cannot be started, or its calls cannot be recorded
   */
  public int run(Path cwd) {
    McpProcesses processes = new McpProcesses(cwd);
    Signals.handle(List.of("INT", "TERM", "HUP"), signal -> stop.complete(Optional.empty()));
    Process server = start(processes);
    Duration grace = policy.duration(Keys.GRACE_SECONDS);
    CompletableFuture<Void> unused =
        inBackground(
            () -> {
              pump(System.in, true, server.getOutputStream());
              processes.survey(mark);
              closeQuietly(server.getOutputStream());
              stop.completeOnTimeout(Optional.empty(), grace.toNanos(), TimeUnit.NANOSECONDS);
            });
    CompletableFuture<Void> delivered =
        inBackground(
            () -> {
              pump(server.getInputStream(), false, server.getOutputStream());
              giveUp("the MCP server exited without answering");
              stop.completeOnTimeout(Optional.empty(), grace.toNanos(), TimeUnit.NANOSECONDS);
            });
    CompletableFuture.anyOf(stop, server.onExit()).join();
    processes.stopNow(mark);
    delivered.completeOnTimeout(null, LAST_WORDS.toNanos(), TimeUnit.NANOSECONDS).join();
    Optional<String> failure = stop.getNow(Optional.empty());
    if (failure.isPresent()) {
      throw new BadInputException(failure.get());
    }
    return server
        .onExit()
        .thenApply(Process::exitValue)
        .completeOnTimeout(TERMINATED, 1, TimeUnit.SECONDS)
        .join();
  }

  private Process start(McpProcesses processes) {
    try {
      if (membership.isInsideARun()) {
        join();
      }
    } catch (IOException e) {
      throw new BadInputException(unrecorded(e));
    }
    try {
      return processes.start(spec, mark);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot run "
              + new Secrets().maskArguments(spec.command()).get(0)
              + ": "
              + BadInputException.cause(e));
    }
  }

  @CanIgnoreReturnValue
  private Membership.Links join() throws IOException {
    Json greeting =
        Json.object()
            .put("name", spec.name())
            .put("source", spec.source())
            .put("policy", policy.document());
    return membership.join(route + "open", JsonText.compact(greeting).getBytes(UTF_8));
  }

  private static String unrecorded(Exception cause) {
    return cause instanceof JoinException
        ? "no run could be started: " + cause.getMessage()
        : "the run has ended, so no call can be recorded";
  }

  private void pump(InputStream from, boolean fromClient, OutputStream server) {
    LineReader reader = new LineReader(from);
    String address = route + (fromClient ? "client" : "server");
    try {
      for (byte[] lines = reader.next(); lines != null; lines = reader.next()) {
        if (lines.length == 0 && !fromClient) {
          giveUp("the MCP server's message was dropped, since " + LineReader.TOO_LARGE);
          continue;
        }
        byte[] orders = consult(address, lines, fromClient);
        if (orders.length == 0) {
          write(fromClient ? server : client, lines);
        } else {
          obey(orders, server);
        }
      }
    } catch (IOException e) {
      // A pipe has closed, which is an end like any other.
    }
  }

  /** The gateway's orders for these lines; none if they go on as they are. */
  private byte[] consult(String address, byte[] lines, boolean fromClient) throws IOException {
    try {
      Membership.Links links = membership.links();
      if (links == null) {
        if (lines.length > 0
            && LineReader.split(lines).stream()
                .allMatch(fromClient ? prelude::passesFromClient : prelude::passesFromServer)) {
          return new byte[0];
        }
        links = join();
      }
      return (fromClient ? links.fromClient() : links.fromServer()).post(address, lines);
    } catch (IOException | JoinException e) {
      for (byte[] line : LineReader.split(lines)) {
        for (Span message : Span.lenient(line).messages()) {
          if (message.get("id").exists() && Rpc.isRequest(message) == fromClient) {
            write(
                client,
                (Rpc.error(
                            Rpc.id(message),
                            fromClient ? Rpc.NOT_SENT : Rpc.SERVER_LOST,
                            unrecorded(e))
                        + "\n")
                    .getBytes(UTF_8));
          }
        }
      }
      stop.complete(Optional.of(unrecorded(e)));
      throw new IOException(e);
    }
  }

  private void obey(byte[] orders, OutputStream server) throws IOException {
    for (byte[] order : LineReader.split(orders)) {
      OutputStream to = order[0] == Wrappers.TO_SERVER ? server : client;
      if (order.length > 1) {
        System.arraycopy(order, 1, order, 0, order.length - 1);
        order[order.length - 1] = '\n';
        write(to, order);
      }
    }
  }

  /** Has the requests in flight recorded as unanswered, and tells the client. */
  private void giveUp(String why) {
    Membership.Links links = membership.links();
    try {
      if (links != null) {
        obey(
            links.fromServer().post(route + "lost", why.getBytes(UTF_8)),
            OutputStream.nullOutputStream());
      }
    } catch (IOException e) {
      // The run or the client has gone as well. The gateway closes a wrapper's calls by itself.
    }
  }

  private static void write(OutputStream to, byte[] lines) throws IOException {
    synchronized (to) {
      to.write(lines);
      to.flush();
    }
  }

  private static void closeQuietly(OutputStream input) {
    try {
      input.close();
    } catch (IOException e) {
      // The server has gone already.
    }
  }

  private CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(
            work,
            task -> {
              Thread thread = new Thread(task, "docket-mcp");
              thread.setDaemon(true);
              thread.start();
            })
        .exceptionally(
            failure -> {
              stop.complete(Optional.of("the relay failed: " + failure.getCause()));
              return null;
            });
  }
}
