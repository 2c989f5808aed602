package dev.docket.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ssl.SSLServerSocket;

/** A loopback HTTP server on bare sockets, so that a test controls every byte and every fault. */
public final class StubServer implements AutoCloseable {
  public final List<Request> requests = new CopyOnWriteArrayList<>();
  public final AtomicInteger connections = new AtomicInteger();

  private final ServerSocket server;
  private final Handler handler;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  /** A request, with header names in lower case. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Request(String method, String target, Map<String, String> headers, byte[] body) {
    public String text() {
      return new String(body, UTF_8);
    }

    public Json json() {
      return JsonReader.parse(body);
    }
  }

  /** Answers one request. */
  @FunctionalInterface
  public interface Handler {
    void handle(Request request, Wire wire) throws Exception;
  }

  /** The connection on which to answer. */
  public record Wire(Socket socket) {
    public void raw(String text) throws IOException {
      raw(text.getBytes(UTF_8));
    }

    public void raw(byte[] bytes) throws IOException {
      socket.getOutputStream().write(bytes);
      socket.getOutputStream().flush();
    }

    public void json(int status, String body) throws IOException {
      raw(
          "HTTP/1.1 "
              + status
              + " X\r\ncontent-type: application/json\r\ncontent-length: "
              + body.getBytes(UTF_8).length
              + "\r\n\r\n"
              + body);
    }

    /** Starts a chunked answer. */
    public void head(int status, Map<String, String> headers) throws IOException {
      raw(
          "HTTP/1.1 "
              + status
              + " X\r\ntransfer-encoding: chunked\r\n"
              + headers.entrySet().stream()
                  .map(h -> h.getKey() + ": " + h.getValue() + "\r\n")
                  .collect(Collectors.joining())
              + "\r\n");
    }

    public void startEvents() throws IOException {
      head(200, Map.of("content-type", "text/event-stream"));
    }

    public void chunk(String text) throws IOException {
      chunk(text.getBytes(UTF_8));
    }

    public void chunk(byte[] bytes) throws IOException {
      byte[] size = (Integer.toHexString(bytes.length) + "\r\n").getBytes(UTF_8);
      raw(
          ByteBuffer.allocate(size.length + bytes.length + 2)
              .put(size)
              .put(bytes)
              .put((byte) '\r')
              .put((byte) '\n')
              .array());
    }

    public void end() throws IOException {
      chunk("");
    }

    public void reset() throws IOException {
      socket.setSoLinger(true, 0);
      socket.close();
    }

    /** Says nothing until the other side closes. */
    public void stall() throws IOException {
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  public StubServer(Handler handler) throws IOException {
    this(javax.net.ServerSocketFactory.getDefault(), handler);
  }

  public StubServer(javax.net.ServerSocketFactory factory, Handler handler) throws IOException {
    this.server = factory.createServerSocket(0, 2048, InetAddress.getLoopbackAddress());
    this.handler = handler;
    background(this::accept);
  }

  /** A provider that gives every chat call the same usage: $0.0055 at gpt-5.4's prices. */
  public static StubServer chat() throws IOException {
    return new StubServer((request, wire) -> wire.json(200, chatAnswer(1000, 200)));
  }

  public static String chatAnswer(long input, long output) {
    return LiveRun.json(
        "{'id':'c1','object':'chat.completion','created':1,'model':'gpt-5.4','choices':[{'index':0,'message':{'role':'assistant','content':'ok'},'finish_reason':'stop'}],"
            + "'usage':{'prompt_tokens':"
            + input
            + ",'completion_tokens':"
            + output
            + ",'total_tokens':"
            + (input + output)
            + "}}");
  }

  public int port() {
    return server.getLocalPort();
  }

  public String url() {
    return (server instanceof SSLServerSocket ? "https://localhost:" : "http://127.0.0.1:")
        + port();
  }

  /** The flag that makes it a provider's upstream. */
  public String as(String provider) {
    return "--upstream=" + provider + "=" + url();
  }

  /** Runs something on a thread of its own, until it ends or its socket does. */
  public static void background(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  private boolean accept() throws IOException {
    while (true) {
      Socket socket = server.accept();
      socket.setTcpNoDelay(true);
      sockets.add(socket);
      connections.incrementAndGet();
      background(() -> serve(socket));
    }
  }

  private boolean serve(Socket socket) throws Exception {
    try (socket) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (String first = line(in); !first.isEmpty(); first = line(in)) {
        Map<String, String> headers = new TreeMap<>();
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
          int colon = header.indexOf(':');
          headers.put(
              header.substring(0, colon).toLowerCase(Locale.ROOT),
              header.substring(colon + 1).strip());
        }
        String[] words = first.split(" ", -1);
        Request request = new Request(words[0], words[1], headers, body(in, headers));
        requests.add(request);
        handler.handle(request, new Wire(socket));
      }
      return true;
    } finally {
      sockets.remove(socket);
    }
  }

  private static byte[] body(InputStream in, Map<String, String> headers) throws IOException {
    if (!headers.containsKey("transfer-encoding")) {
      return in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int size = -1; size != 0; line(in)) {
      size = Integer.parseInt(line(in), 16);
      body.write(in.readNBytes(size));
    }
    return body.toByteArray();
  }

  @CanIgnoreReturnValue
  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c >= 0 && c != '\n'; c = in.read()) {
      line.append((char) c);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
