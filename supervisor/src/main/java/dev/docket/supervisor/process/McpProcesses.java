package dev.docket.supervisor.process;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.key.HeldKeys;
import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.ServerProcesses;
import dev.docket.javaagent.join.Ticket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Starts stdio MCP servers, and ends each with all that it has started. */
public final class McpProcesses implements ServerProcesses {
  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration POLL = Duration.ofMillis(25);

  private final Path cwd;
  private final HeldKeys keys;
  private final Map<String, ProcessTree> trees = new ConcurrentHashMap<>();
  private final Set<CompletableFuture<Void>> stopping = ConcurrentHashMap.newKeySet();

  public McpProcesses(Path cwd) {
    this(cwd, HeldKeys.none());
  }

  /** Its servers inherit stand-ins for the keys, since the agent can ask a server what it has. */
  public McpProcesses(Path cwd, HeldKeys keys) {
    this.keys = keys;
    this.cwd = cwd;
  }

  @Override
  public Process start(McpServerSpec.Local server, String mark) throws IOException {
    Path directory = cwd.resolve(requireNonNullElse(server.directory(), ""));
    ProcessBuilder builder =
        new ProcessBuilder()
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> variables = builder.environment();
    UserLocale.restore(variables);
    keys.hide(variables);
    variables.remove(Ticket.POOL_PASSWORD_VARIABLE);
    variables.putAll(server.variables());
    variables.put(ProcessTree.variable(label(mark)), "1");
    List<String> command = new ArrayList<>(server.command());
    Path program = Executables.find(command.get(0), directory, variables);
    if (program == null) {
      throw new IOException("no such command, or it is not executable");
    }
    command.set(0, program.toString());
    Process process = builder.command(command).start();
    tree(mark).add(process.toHandle());
    return process;
  }

  private static String label(String mark) {
    return "mcp_" + mark;
  }

  private ProcessTree tree(String mark) {
    return trees.computeIfAbsent(mark, first -> new ProcessTree(label(mark)));
  }

  @Override
  public void stop(String mark) {
    stopping.removeIf(CompletableFuture::isDone);
    stopping.add(
        CompletableFuture.runAsync(
            () -> {
              long deadline = System.nanoTime() + PATIENCE.toNanos();
              while (System.nanoTime() < deadline && !tree(mark).alive().isEmpty()) {
                LockSupport.parkNanos(POLL.toNanos());
              }
              stopNow(mark);
            },
            work -> new Thread(work, "docket-mcp-stop").start()));
  }

  /** Notes a server's descendants, so that they are known even once it has gone. */
  public void survey(String mark) {
    tree(mark).alive();
  }

  /** Sends TERM, and a second later KILL, and waits for the end. */
  public void stopNow(String mark) {
    tree(mark).stop(PATIENCE);
    trees.remove(mark);
  }

  /** Waits for every server that was told to stop. */
  public void awaitStopped() {
    stopping.forEach(CompletableFuture::join);
  }
}
