package dev.docket.it.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.mcp.Mcp;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Locale;

/**
 * A client's connection to an MCP server, with as little between the clock and the wire as can be.
 */
interface McpWay {
  /** Sends a message, and returns text that holds the answer if one is awaited. */
  @CanIgnoreReturnValue
  String send(String message, boolean answered) throws IOException;

  static McpWay stdio(Process server) {
    BufferedReader out = server.inputReader(UTF_8);
    return (message, answered) -> {
      server.getOutputStream().write((message + "\n").getBytes(UTF_8));
      server.getOutputStream().flush();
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
  final class Http implements McpWay {
    private static final Duration IDLE = Duration.ofSeconds(3);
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
