package dev.docket.gateway.upstream;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.provider.Provider;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection to an upstream. It reads while idle too, so that it sees a close. */
final class UpstreamConnection extends ChannelInboundHandlerAdapter {
  /** Below the five seconds after which many servers close an idle connection without a word. */
  private static final long IDLE_NANOS = Duration.ofSeconds(4).toNanos();

  /** The providers' public hosts keep connections for minutes, and a new one costs a handshake. */
  private static final long VENDOR_IDLE_NANOS = Duration.ofSeconds(50).toNanos();

  private final Channel channel;
  private final Origin origin;
  private final Consumer<UpstreamConnection> pool;
  private final long idleNanos;
  private @Nullable UpstreamListener listener;
  private long lastHeard;
  private boolean reusable;
  private boolean interim;
  private boolean handedOver;

  UpstreamConnection(Channel channel, Origin origin, Consumer<UpstreamConnection> pool) {
    this.channel = channel;
    this.origin = origin;
    this.pool = pool;
    this.idleNanos = Provider.ofHost(origin.host()) == null ? IDLE_NANOS : VENDOR_IDLE_NANOS;
  }

  void send(FullHttpRequest request, UpstreamListener next) {
    listener = next;
    lastHeard = System.nanoTime();
    Channels.write(channel, request);
    channel.flush();
  }

  boolean serves(UpstreamListener candidate) {
    return candidate.equals(listener);
  }

  void setReading(boolean reading) {
    lastHeard = System.nanoTime();
    channel.config().setAutoRead(reading);
  }

  boolean isFresh() {
    return channel.isActive() && System.nanoTime() - lastHeard < idleNanos;
  }

  /** Goes back to the pool. */
  void rest() {
    setReading(true);
    pool.accept(this);
  }

  void close() {
    listener = null;
    Channels.close(channel);
  }

  void expire(Duration silence) {
    if (listener == null && !handedOver && !isFresh()) {
      close();
    } else if (listener != null && System.nanoTime() - lastHeard > silence.toNanos()) {
      String who = channel.config().isAutoRead() ? origin + " sent" : "the client read";
      fail(Failure.Kind.STALLED, who + " nothing for " + silence.toSeconds() + " s");
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    UpstreamListener current = listener;
    if (current == null
        || !(message instanceof HttpObject part)
        || part.decoderResult().isFailure()) {
      ReferenceCountUtil.release(message);
      fail(Failure.Kind.RESET, origin + " sent a broken or incomplete answer");
      return;
    }
    if (message instanceof HttpResponse head) {
      if (head.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)
          && current.switched(head, channel)) {
        listener = null;
        handedOver = true;
        channel.pipeline().remove(this);
        return;
      }
      interim = head.status().codeClass() == HttpStatusClass.INFORMATIONAL;
      reusable = HttpUtil.isKeepAlive(head);
      if (!interim) {
        current.head(head);
      }
    }
    if (message instanceof HttpContent content) {
      if (interim || !serves(current)) {
        content.release();
      } else if (content instanceof LastHttpContent) {
        finish();
        current.content(content);
        current.caughtUp();
      } else {
        current.content(content);
      }
    }
  }

  private void finish() {
    listener = null;
    // An answer that came before the whole request was written leaves the connection unusable.
    if (reusable && channel.isActive() && channel.isWritable()) {
      rest();
    } else {
      close();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (listener != null) {
      lastHeard = System.nanoTime();
      listener.caughtUp();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(Failure.Kind.RESET, origin + " closed the connection before its answer was complete");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(
        Failure.Kind.RESET,
        "the connection to "
            + origin
            + " broke: "
            + cause.getMessage()
            // Under TLS 1.3 a server that wants a client certificate says so only after the
            // handshake.
            + (cause.getCause() instanceof SSLException
                ? "; if it wants a client certificate, give --tls-key " + origin.host() + "=FILE"
                : ""));
  }

  private void fail(Failure.Kind kind, String message) {
    UpstreamListener current = listener;
    close();
    if (current != null) {
      current.failed(new Failure(kind, message));
    }
  }
}
