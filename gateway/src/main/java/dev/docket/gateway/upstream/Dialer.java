package dev.docket.gateway.upstream;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Opens connections: it resolves names off the loop, goes through the proxy, and shakes hands. */
final class Dialer {
  private static final int CONNECT_MILLIS = 30_000;

  private final Loop loop;
  private final Tls tls;
  private final Executor blocking =
      Executors.newCachedThreadPool(new DefaultThreadFactory("docket-dial", true));

  /** A server, and the proxy through which it is reached. A bare path carries bytes, not HTTP. */
  record Path(Origin origin, @Nullable BaseUrl proxy, Passage passage, boolean bare) {
    Origin firstHop() {
      return proxy == null ? origin : proxy.origin();
    }
  }

  Dialer(Loop loop, Tls tls) {
    this.loop = loop;
    this.tls = tls;
  }

  /** Gives, on the loop, a channel that is ready for HTTP, or else the reason why there is none. */
  void dial(Path path, Consumer<Channel> connected, Consumer<String> failed) {
    blocking.execute(
        () -> {
          try {
            attempt(
                path,
                new ArrayDeque<>(List.of(InetAddress.getAllByName(path.firstHop().host()))),
                // A client gives its password only to a proxy that asks for one.
                path.passage().get("proxyLogin").isEmpty(),
                connected,
                failed);
          } catch (IOException | GeneralSecurityException | RuntimeException e) {
            loop.events().execute(() -> failed.accept(explain(path, e)));
          }
        });
  }

  /** Tries each of a name's addresses in turn; nothing has been sent until one answers. */
  private void attempt(
      Path path,
      Queue<InetAddress> addresses,
      boolean login,
      Consumer<Channel> connected,
      Consumer<String> failed)
      throws IOException, GeneralSecurityException {
    InetSocketAddress hop = new InetSocketAddress(addresses.element(), path.firstHop().port());
    BaseUrl proxy = path.proxy();
    boolean tunnel =
        proxy != null && (path.bare() || path.origin().tls() || path.passage().isSocks());
    List<ChannelHandler> handlers = new ArrayList<>();
    if (proxy != null && proxy.origin().tls()) {
      handlers.add(new SslHandler(tls.engine(proxy.origin(), path.passage())));
    }
    if (proxy != null && path.passage().isSocks()) {
      String[] user = path.passage().get("proxyLogin").split(":", 2);
      handlers.add(new Socks5ProxyHandler(hop, user[0], user.length == 2 ? user[1] : null));
    } else if (proxy != null && tunnel) {
      HttpHeaders headers = new DefaultHttpHeaders();
      if (login && proxy.basicAuthorization() != null) {
        headers.set(HttpHeaderNames.PROXY_AUTHORIZATION, proxy.basicAuthorization());
      }
      handlers.add(new HttpProxyHandler(hop, headers));
    }
    SslHandler handshake =
        path.origin().tls() ? new SslHandler(tls.engine(path.origin(), path.passage())) : null;
    if (handshake != null) {
      handshake.setHandshakeTimeoutMillis(CONNECT_MILLIS);
      handlers.add(handshake);
    }
    if (path.bare()) {
      // Holds what the server says first, until someone is there to take it.
      handlers.add(new io.netty.handler.flow.FlowControlHandler());
    }
    ChannelFuture connecting =
        bootstrap(handlers)
            .option(ChannelOption.AUTO_READ, !path.bare())
            .connect(
                tunnel
                    ? InetSocketAddress.createUnresolved(
                        path.origin().host().replaceAll("[\\[\\]]", ""), path.origin().port())
                    : hop);
    Channel channel = connecting.channel();
    Throwable cause = connecting.awaitUninterruptibly().cause();
    if (!login
        && cause instanceof HttpProxyHandler.HttpProxyConnectException
        && String.valueOf(cause.getMessage()).contains("status: 407")) {
      attempt(path, addresses, true, connected, failed);
      return;
    }
    addresses.remove();
    if (cause != null && !addresses.isEmpty()) {
      attempt(path, addresses, login, connected, failed);
      return;
    }
    Throwable problem = cause != null ? cause : secure(path, handshake);
    loop.events()
        .execute(
            () -> {
              if (problem == null && channel.isActive()) {
                connected.accept(channel);
              } else {
                Channels.close(channel);
                failed.accept(
                    explain(path, requireNonNullElse(problem, new ClosedChannelException())));
              }
            });
  }

  /** Waits for the handshake, if there is one, and gives the reason not to use the connection. */
  private @Nullable Throwable secure(Path path, @Nullable SslHandler handshake)
      throws IOException, GeneralSecurityException {
    Throwable problem =
        handshake == null ? null : handshake.handshakeFuture().awaitUninterruptibly().cause();
    String pins = path.passage().get("pins");
    if (problem == null
        && !pins.isEmpty()
        && (handshake == null
            || !Pins.match(
                pins,
                handshake.engine().getSession().getPeerCertificates(),
                tls.anchors(path.passage())))) {
      return new CertificateException("it has no certificate that matches the application's pins");
    }
    return problem;
  }

  private Bootstrap bootstrap(List<ChannelHandler> handlers) {
    return new Bootstrap()
        .group(loop.events())
        .channelFactory((io.netty.channel.ChannelFactory<Channel>) NioSocketChannel::new)
        .disableResolver()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .option(ChannelOption.SO_KEEPALIVE, true)
        .handler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                loop.configure(channel);
                channel
                    .pipeline()
                    .addLast(handlers.toArray(ChannelHandler[]::new))
                    .addLast(Quiet.NAME, new Quiet());
              }
            });
  }

  /** Keeps errors during connecting out of the log; the futures report them. */
  static final class Quiet extends ChannelInboundHandlerAdapter {
    static final String NAME = "quiet";

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      Channels.close(context.channel());
    }
  }

  private String explain(Path path, Throwable problem) {
    Throwable root = problem;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String cause =
        problem instanceof UnknownHostException
            ? "its name does not resolve"
            : requireNonNullElse(root.getMessage(), "the connection was closed");
    return "cannot reach "
        + path.origin()
        + (path.proxy() == null ? "" : " through the proxy " + path.proxy().origin())
        + ": "
        + cause
        + (problem instanceof SSLHandshakeException ? "; " + tls.remedy(path.origin()) : "");
  }
}
