package dev.docket.gateway.server;

import static java.util.Objects.requireNonNull;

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
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The loopback socket. It is bound first, and takes connections only once it has a router. */
public final class Listener {
  private static final int MOST_CLIENTS = 4096;

  private final Channel socket;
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
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.events())
            .channelFactory(
                (io.netty.channel.ChannelFactory<ServerChannel>)
                    () ->
                        new NioServerSocketChannel(
                            java.nio.channels.spi.SelectorProvider.provider(),
                            SocketProtocolFamily.INET))
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.SO_BACKLOG, 4096)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel client) {
                    loop.configure(client);
                    accept(client);
                  }
                })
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
    Channels.close(socket);
    List.copyOf(clients).forEach(Channels::close);
  }
}
