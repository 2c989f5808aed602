package dev.docket.it.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;

/**
 * A company's proxy, for tests. Whatever host is asked for, it connects only to one loopback port.
 */
public final class Tunnels {
  private Tunnels() {}

  public static StubServer to(int port) throws IOException {
    return new StubServer(
        (request, wire) -> {
          try (Socket far = new Socket(InetAddress.getLoopbackAddress(), port)) {
            wire.raw("HTTP/1.1 200 Connected\r\n\r\n");
            StubServer.background(
                () -> far.getInputStream().transferTo(wire.socket().getOutputStream()));
            wire.socket().getInputStream().transferTo(far.getOutputStream());
          }
        });
  }
}
