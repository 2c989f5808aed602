package dev.docket.gateway.mcp;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.mcp.rpc.LineReader;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server's standard input and output, which block, as seen from the gateway's thread, which must
 * not.
 */
final class ServerPipe {
  private static final int MOST_READS_AHEAD = 16;

  /** What an empty pipe takes without blocking, on any system. */
  private static final int PIPE_BYTES = 4096;

  private final String mark = Wire.randomId();
  private final ServerProcesses processes;
  private final Process process;
  private final EventLoop loop;
  private final ThreadFactory threads = new DefaultThreadFactory("docket-mcp", true);
  private final ExecutorService writer = Executors.newSingleThreadExecutor(threads);

  private long written;
  private long read;

  ServerPipe(McpServerSpec.Local server, ServerProcesses processes, EventLoop loop)
      throws IOException {
    this.processes = processes;
    this.process = processes.start(server, mark);
    this.loop = loop;
  }

  /** Delivers each line, and then the reason why no more will come. */
  void read(Consumer<byte[]> each, Consumer<String> ended) {
    threads
        .newThread(
            () -> {
              try {
                String why = pump(each);
                loop.execute(() -> ended.accept(why));
              } catch (RejectedExecutionException e) {
                // The gateway has closed, and has ended this server's calls itself.
              }
            })
        .start();
  }

  private String pump(Consumer<byte[]> each) {
    Semaphore ahead = new Semaphore(MOST_READS_AHEAD);
    try (InputStream in = process.getInputStream()) {
      LineReader reader = new LineReader(in);
      for (byte[] lines = reader.next(); lines != null; lines = reader.next()) {
        if (lines.length == 0) {
          return "the MCP server's message was dropped, since " + LineReader.TOO_LARGE;
        }
        List<byte[]> messages = LineReader.split(lines);
        ahead.acquireUninterruptibly();
        loop.execute(
            () -> {
              ahead.release();
              messages.forEach(each);
            });
      }
      return "the MCP server exited without answering";
    } catch (IOException e) {
      return "the MCP server's output broke off";
    }
  }

  /**
   * Sends a message, and says when the server has taken it or has gone.
   *
   * @return its number, for {@link #answered}
   */
  @CanIgnoreReturnValue
  long write(byte[] json, @Nullable Runnable taken) {
    byte[] line = LineReader.asLine(json);
    // Waking the writer costs as much as all the rest, and an empty pipe cannot block.
    boolean direct = written == read && line.length <= PIPE_BYTES && !writer.isShutdown();
    if (direct) {
      put(line);
    }
    if (direct || writer.isShutdown()) {
      if (taken != null) {
        taken.run();
      }
      return ++written;
    }
    writer.execute(
        () -> {
          put(line);
          if (taken != null && !loop.isShuttingDown()) {
            loop.execute(taken);
          }
        });
    return ++written;
  }

  /** Says that the server has answered a message, and so has read it and all before it. */
  void answered(long message) {
    read = Math.max(read, message);
  }

  private void put(byte[] line) {
    try {
      process.getOutputStream().write(line);
      process.getOutputStream().flush();
    } catch (IOException e) {
      // The reader sees the server's end, and reports it.
    }
  }

  void close() {
    writer.execute(
        () -> {
          try {
            process.getOutputStream().close();
          } catch (IOException e) {
            // It has gone already.
          }
        });
    writer.shutdown();
    processes.stop(mark);
  }
}
