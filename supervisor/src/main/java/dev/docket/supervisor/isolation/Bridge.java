package dev.docket.supervisor.isolation;

import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs inside a sandbox, and carries connections from its loopback to the gateway's Unix socket. It
 * is trusted with nothing. Every isolated run waits for it to start, so it is plain JDK code.
 */
public final class Bridge extends Thread {
  static final String READY = "ready";

  private final SocketChannel from;
  private final SocketChannel to;
  private final AtomicInteger directions;

  private Bridge(SocketChannel from, SocketChannel to, AtomicInteger directions) {
    this.from = from;
    this.to = to;
    this.directions = directions;
  }

  /** Takes the port, the gateway's socket, and a file with the run's ticket. */
  public static void main(String[] arguments) throws IOException {
    UnixDomainSocketAddress gateway = UnixDomainSocketAddress.of(arguments[1]);
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      server.bind(new InetSocketAddress(loopback, Integer.parseInt(arguments[0])), 4096);
      // Every process here descends from the first, so one with a stripped environment finds this.
      LiveRuns.publish(
          ProcessHandle.of(1).orElseThrow(),
          new Ticket(Form.decode(Files.readString(Path.of(arguments[2])))));
      System.out.print(READY);
      System.out.close();
      while (server.isOpen()) {
        join(server.accept(), gateway);
      }
    }
  }

  private static void join(SocketChannel client, UnixDomainSocketAddress gateway)
      throws IOException {
    try {
      client.setOption(StandardSocketOptions.TCP_NODELAY, true);
      SocketChannel server = SocketChannel.open(gateway);
      AtomicInteger directions = new AtomicInteger(2);
      new Bridge(client, server, directions).start();
      new Bridge(server, client, directions).start();
    } catch (IOException e) {
      client.close();
    }
  }

  /** Copies one direction. The other goes on, so that an early refusal still reaches the client. */
  @Override
  public void run() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
    try {
      try {
        while (from.read(buffer.clear()) >= 0) {
          buffer.flip();
          while (buffer.hasRemaining()) {
            to.write(buffer);
          }
        }
      } finally {
        end();
      }
    } catch (IOException e) {
      // One side has gone, which the other learns from the end of its input.
    }
  }

  private void end() throws IOException {
    if (directions.decrementAndGet() > 0) {
      to.shutdownOutput();
    } else {
      try (from) {
        to.close();
      }
    }
  }
}
