package dev.docket.gateway.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Loop;
import dev.docket.ledger.text.BadInputException;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.AttributeKey;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loopback socket. It is bound first, and takes connections only once it has a router. */
public final class Listener {
  private static final int MOST_CLIENTS = 4096;

  /** The gateway's port, on a connection that came by a Unix socket and so has none of its own. */
  private static final AttributeKey<Integer> PORT = AttributeKey.valueOf("gateway-port");

  private final Loop loop;
  private final Channel socket;
  private volatile @Nullable Channel unixSocket;
  private final Set<Channel> clients = new LinkedHashSet<>();
  private final BodyMemory memory = new BodyMemory();
  private @Nullable Router router;

  /**
   * Binds the socket.
   *
   * @param port zero for any free one
   * @throws BadInputException if the port is taken
   */
  public Listener(Loop loop, int port) {
    this.loop = loop;
    ChannelFuture bound =
        bootstrap()
            .channelFactory(
                (io.netty.channel.ChannelFactory<ServerChannel>)
                    () ->
                        new NioServerSocketChannel(
                            java.nio.channels.spi.SelectorProvider.provider(),
                            SocketProtocolFamily.INET))
            .option(ChannelOption.AUTO_READ, false)
            .bind(NetUtil.LOCALHOST4, port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new BadInputException(
          "cannot listen on 127.0.0.1:"
              + port
              + ": "
              + bound.cause().getMessage()
              + "; choose another --port");
    }
    socket = bound.channel();
  }

  /** Takes connections on a Unix socket too, once it is open. Call off the gateway's thread. */
  public void bindAlso(Path path) throws IOException {
    ChannelFuture bound =
        bootstrap()
            .channelFactory(
                (io.netty.channel.ChannelFactory<ServerChannel>) NioServerDomainSocketChannel::new)
            .childAttr(PORT, port())
            .bind(UnixDomainSocketAddress.of(path))
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException("cannot listen on " + path + ": " + bound.cause().getMessage());
    }
    unixSocket = bound.channel();
  }

  private ServerBootstrap bootstrap() {
    return new ServerBootstrap()
        .group(loop.events())
        .option(ChannelOption.SO_BACKLOG, 4096)
        .childHandler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel client) {
                loop.configure(client);
                accept(client);
              }
            });
  }

  /** The port that a client connected to, or zero if that is unknown. */
  static int portOf(Channel client) {
    return client.localAddress() instanceof InetSocketAddress own
        ? own.getPort()
        : requireNonNullElse(client.attr(PORT).get(), 0);
  }

  private void accept(Channel client) {
    if (clients.size() >= MOST_CLIENTS) {
      Channels.close(clients.stream().filter(Listener::isWaitedFor).findFirst().orElse(client));
    }
    clients.add(client);
    Channels.when(client.closeFuture(), () -> clients.remove(client));
    client
        .pipeline()
        .addLast(new Protocols(() -> new ClientConnection(requireNonNull(router), memory)));
  }

  /** Whether the next move is the client's, so that closing its connection cuts no answer. */
  private static boolean isWaitedFor(Channel client) {
    ClientConnection http = client.pipeline().get(ClientConnection.class);
    return http != null ? !http.isServing() : client.pipeline().get(Protocols.class) != null;
  }

  /** How many clients are connected. Call on the gateway's thread. */
  public int connections() {
    return clients.size();
  }

  /** How many bytes of requests are in memory. Call on the gateway's thread. */
  public long bodyBytes() {
    return memory.held();
  }

  public int port() {
    return ((InetSocketAddress) socket.localAddress()).getPort();
  }

  /** Starts taking connections. Call on the gateway's thread. */
  public void open(Router routes) {
    router = routes;
    socket.config().setAutoRead(true);
  }

  /** Closes the socket and every connection. Call on the gateway's thread. */
  public void close() {
    Stream.of(socket, unixSocket).filter(Objects::nonNull).forEach(Channels::close);
    List.copyOf(clients).forEach(Channels::close);
  }
}
