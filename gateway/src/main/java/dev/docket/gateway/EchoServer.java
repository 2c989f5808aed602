package dev.docket.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.gateway.mcp.ServerProcesses;
import dev.docket.gateway.mcp.rpc.Span;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Pipe;

/**
 * The stdio server of a {@link Practice}. It is no process: it answers each line as it is written.
 */
final class EchoServer extends Process {
  private final Pipe answers = Pipe.open();
  private final OutputStream answering = java.nio.channels.Channels.newOutputStream(answers.sink());

  /** Gives one in place of any server. */
  static final class Starter implements ServerProcesses {
    @Override
    public Process start(McpServerSpec.Local server, String mark) throws IOException {
      return new EchoServer();
    }

    @Override
    public void stop(String mark) {}
  }

  private EchoServer() throws IOException {}

  static byte[] answer(byte[] line) {
    Span call = Span.lenient(line);
    return ("{\"jsonrpc\":\"2.0\",\"id\":"
            + call.get("id")
            + ",\"result\":{\"content\":["
            + call.get("params").get("arguments")
            + "]}}\n")
        .getBytes(UTF_8);
  }

  private final OutputStream calls =
      new ByteArrayOutputStream() {
        @Override
        public void flush() throws IOException {
          byte[] answer = answer(toByteArray());
          reset();
          answering.write(answer);
        }

        @Override
        public void close() throws IOException {
          answering.close();
        }
      };

  @Override
  public OutputStream getOutputStream() {
    return calls;
  }

  @Override
  public InputStream getInputStream() {
    return java.nio.channels.Channels.newInputStream(answers.source());
  }

  @Override
  public InputStream getErrorStream() {
    return InputStream.nullInputStream();
  }

  @Override
  public int waitFor() {
    return 0;
  }

  @Override
  public int exitValue() {
    return 0;
  }

  @Override
  public void destroy() {}
}
