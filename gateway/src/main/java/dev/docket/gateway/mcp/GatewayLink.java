package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.provider.BaseUrl;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * One connection to a run's gateway, for one thread. Each message of a wrapper waits for its
 * answer, and the JDK's clients would spend the whole latency budget on hand-overs between threads.
 */
public final class GatewayLink implements Closeable {

  private static final String LENGTH = "content-length: ";

  private final Socket socket = new Socket(java.net.Proxy.NO_PROXY);
  private final String base;
  private final String headers;
  private final InputStream in;
  private final OutputStream out;
  private final byte[] line = new byte[1024];

  public GatewayLink(String gateway) throws IOException {
    this(gateway, "");
  }

  /** Sends further headers, each with its line end, in every request. */
  public GatewayLink(String gateway, String headers) throws IOException {
    BaseUrl url = BaseUrl.parse(gateway, "the run's URL");
    this.headers = " HTTP/1.1\r\nhost: localhost\r\n" + headers + LENGTH;
    this.base = url.path() + "/";
    socket.setTcpNoDelay(true);
    // With a time limit here the JDK would make every later read three system calls.
    socket.connect(new InetSocketAddress(url.origin().host(), url.origin().port()));
    this.in = new BufferedInputStream(socket.getInputStream());
    this.out = new BufferedOutputStream(socket.getOutputStream(), 64 << 10);
  }

  /** The body of the answer; empty if that is a stream. */
  @CanIgnoreReturnValue
  public byte[] post(String route, byte[] body) throws IOException {
    out.write(("POST " + base + route + headers + body.length + "\r\n\r\n").getBytes(ISO_8859_1));
    out.write(body);
    out.flush();
    String status = line();
    int length = 0;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.startsWith(LENGTH)) {
        length = Integer.parseInt(header.substring(LENGTH.length()));
      }
    }
    byte[] answer = in.readNBytes(length);
    if (answer.length < length || !status.startsWith("HTTP/1.1 200")) {
      throw new IOException("the gateway answered " + status);
    }
    return answer;
  }

  /** Reads an answer that is a stream to its end. */
  public void skipStream() throws IOException {
    for (int size = -1; size != 0; line()) {
      size = Integer.parseInt(line(), 16);
      in.skipNBytes(size);
    }
  }

  @CanIgnoreReturnValue
  private String line() throws IOException {
    int length = 0;
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0 || length == line.length) {
        throw new EOFException("the gateway closed the connection");
      } else if (next != '\r') {
        line[length++] = (byte) next;
      }
    }
    return new String(line, 0, length, ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
