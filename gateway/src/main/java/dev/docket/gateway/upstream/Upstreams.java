package dev.docket.gateway.upstream;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Headers;
import dev.docket.gateway.net.Loop;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.ledger.text.BadInputException;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests over pooled connections. It never sends one twice. Use it on the gateway's thread.
 */
public final class Upstreams {
  private static final Duration SWEEP = Duration.ofSeconds(1);

  private final Loop loop;
  private final Proxies proxies;
  private final Dialer dialer;
  private final Duration silence;
  private final HostFiles hostFiles;
  private final @Nullable BaseUrl outerRun;
  private final Passage passage;
  private final Map<Dialer.Path, Deque<UpstreamConnection>> idle;
  private final Set<UpstreamConnection> open;

  /**
   * Makes an empty pool.
   *
   * @param silence how long an upstream may send nothing before it is given up
   */
  public Upstreams(
      Loop loop,
      Proxies proxies,
      HostFiles hostFiles,
      Map<String, String> environment,
      Duration silence) {
    String outer = environment.getOrDefault("DOCKET_PROXY_URL", "");
    this.outerRun = outer.isBlank() ? null : BaseUrl.parse(outer, "DOCKET_PROXY_URL");
    this.hostFiles = hostFiles;
    this.passage = Passage.NONE;
    this.idle = new HashMap<>();
    this.open = new HashSet<>();
    this.loop = loop;
    this.proxies = proxies;
    this.dialer = new Dialer(loop, new Tls(environment, hostFiles.trusted()));
    this.silence = silence;
    Channels.later(loop.events(), SWEEP, this::sweep);
  }

  private Upstreams(Upstreams pool, Passage passage) {
    this.loop = pool.loop;
    this.proxies = pool.proxies;
    this.dialer = pool.dialer;
    this.silence = pool.silence;
    this.hostFiles = pool.hostFiles;
    this.outerRun = pool.outerRun;
    this.idle = pool.idle;
    this.open = pool.open;
    this.passage = passage;
  }

  /** The same pool, reaching servers as one client would have. */
  public Upstreams through(Passage other) {
    return other.equals(passage) ? this : new Upstreams(this, other);
  }

  /** The gateway of the run that this one is inside, if any. Its path is that run's token. */
  public @Nullable BaseUrl outerRun() {
    return outerRun;
  }

  /** The passage to a server, with the user's files for that host. */
  public Passage passageTo(Origin origin) {
    return hostFiles.addTo(passage, origin.host());
  }

  /**
   * Sends a request, whose body this takes over. The {@code Host} header is the caller's to set.
   *
   * @return the means to slow or end the exchange
   */
  public UpstreamExchange send(Origin origin, FullHttpRequest request, UpstreamListener listener) {
    UpstreamExchange exchange = new UpstreamExchange(request, listener);
    BaseUrl proxy;
    try {
      proxy =
          passage.exact() || passage.proxy() != null ? passage.proxy() : proxies.forOrigin(origin);
    } catch (BadInputException e) {
      loop.events().execute(() -> exchange.unreachable(String.valueOf(e.getMessage())));
      return exchange;
    }
    Dialer.Path path = new Dialer.Path(origin, proxy, passageTo(origin), false);
    if (proxy != null && !origin.tls() && !passage.isSocks()) {
      request.setUri(origin + request.uri());
      if (proxy.basicAuthorization() != null) {
        request.headers().set(HttpHeaderNames.PROXY_AUTHORIZATION, proxy.basicAuthorization());
      }
    }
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

  /** The passage of a client that has the user's proxy settings. An outer run applies its own. */
  public Passage usualPassage(Origin origin) {
    BaseUrl proxy = outerRun == null ? proxies.forOrigin(origin) : null;
    return proxy == null
        ? Passage.NONE
        : Passage.NONE
            .with("proxy", proxy.origin().toString())
            .with("proxyLogin", requireNonNullElse(proxy.credentials(), ""));
  }

  /** Opens a bare connection, which reads nothing until it is told to. */
  public void tunnel(Origin origin, Consumer<Channel> connected, Consumer<String> failed) {
    BaseUrl proxy =
        proxies.forOrigin(new Origin(!origin.isLoopback(), origin.host(), origin.port()));
    dialer.dial(new Dialer.Path(origin, proxy, Passage.NONE, true), connected, failed);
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
