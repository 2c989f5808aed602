package dev.docket.gateway.upstream;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Headers;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends requests over pooled connections. It never sends one twice. Use it on the gateway's thread.
 */
public final class Upstreams {
  private static final Duration SWEEP = Duration.ofSeconds(1);

  private final Loop loop;
  private final Proxies proxies;
  private final Dialer dialer;
  private final Duration silence;
  private final Map<Dialer.Path, Deque<UpstreamConnection>> idle = new HashMap<>();
  private final Set<UpstreamConnection> open = new HashSet<>();

  /**
   * Makes an empty pool.
   *
   * @param silence how long an upstream may send nothing before it is given up
   */
  public Upstreams(Loop loop, Proxies proxies, Map<String, String> environment, Duration silence) {
    this.loop = loop;
    this.proxies = proxies;
    this.dialer = new Dialer(loop, new Tls(environment));
    this.silence = silence;
    Channels.later(loop.events(), SWEEP, this::sweep);
  }

  /**
   * Sends a request, whose body this takes over. The {@code Host} header is the caller's to set.
   *
   * @return the means to slow or end the exchange
   */
  public UpstreamExchange send(Origin origin, FullHttpRequest request, UpstreamListener listener) {
    Dialer.Path path = new Dialer.Path(origin, proxies.forOrigin(origin));
    BaseUrl proxy = path.proxy();
    if (proxy != null && !origin.tls()) {
      request.setUri(origin + request.uri());
      if (proxy.basicAuthorization() != null) {
        request.headers().set(HttpHeaderNames.PROXY_AUTHORIZATION, proxy.basicAuthorization());
      }
    }
    UpstreamExchange exchange = new UpstreamExchange(request, listener);
    Deque<UpstreamConnection> pool = idle.computeIfAbsent(path, first -> new ArrayDeque<>());
    UpstreamConnection pooled = pool.pollFirst();
    while (pooled != null && !pooled.isFresh()) {
      pooled.close();
      pooled = pool.pollFirst();
    }
    if (pooled != null) {
      exchange.begin(pooled);
    } else {
      dialer.dial(
          path, channel -> exchange.begin(adopt(path, channel, pool)), exchange::unreachable);
    }
    return exchange;
  }

  private UpstreamConnection adopt(
      Dialer.Path path, Channel channel, Deque<UpstreamConnection> pool) {
    UpstreamConnection connection = new UpstreamConnection(channel, path.origin(), pool::addFirst);
    channel.pipeline().remove(Dialer.Quiet.NAME);
    channel.pipeline().addLast(new HttpClientCodec(Headers.LIMITS, false, false), connection);
    open.add(connection);
    Channels.when(
        channel.closeFuture(),
        () -> {
          open.remove(connection);
          pool.remove(connection);
        });
    return connection;
  }

  /** One timer for all connections costs less than one for each read. */
  private void sweep() {
    List.copyOf(open).forEach(connection -> connection.expire(silence));
    Channels.later(loop.events(), SWEEP, this::sweep);
  }
}
