package dev.docket.gateway.server;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.provider.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One whole request and the means to answer it. It may be used only on the gateway's thread. */
public final class Exchange {
  private final ClientConnection connection;
  private final Channel channel;
  private final HttpRequest request;
  private @Nullable ByteBuf body;
  private Runnable onClientGone = () -> {};
  private Runnable onDrained = () -> {};
  private @Nullable Consumer<HttpObject> diversion;
  private boolean keepAlive;
  private boolean over;

  Exchange(ClientConnection connection, Channel channel, HttpRequest request, ByteBuf body) {
    this.connection = connection;
    this.channel = channel;
    this.request = request;
    this.body = body;
    this.keepAlive =
        HttpUtil.isKeepAlive(request) && request.protocolVersion().equals(HttpVersion.HTTP_1_1);
  }

  public HttpRequest request() {
    return request;
  }

  /** The body, on the heap. It is valid until {@link #releaseBody} or the end of the exchange. */
  public ByteBuf body() {
    return requireNonNull(body, "the body was released");
  }

  /** Lets go of the body early, so that a long answer does not keep it in memory. */
  public void releaseBody() {
    if (body != null) {
      connection.release(body);
      body = null;
    }
  }

  /** Whether an address is the one at which this request arrived. */
  public boolean isAddressOfGateway(Origin origin) {
    return connection.listensAt(origin);
  }

  public EventLoop loop() {
    return channel.eventLoop();
  }

  /** Whether it has been answered, or its client has left. Anything sent after that is dropped. */
  public boolean isOver() {
    return over;
  }

  /** Sets what to do if the client leaves before the answer has ended. */
  public void onClientGone(Runnable action) {
    onClientGone = action;
  }

  /** Whether the client is reading fast enough to be sent more. */
  public boolean isWritable() {
    return channel.isWritable();
  }

  /** Sets what to do when a slow client has caught up. */
  public void onDrained(Runnable action) {
    onDrained = action;
  }

  public void reply(Reply reply) {
    send(reply.toResponse());
    flush();
  }

  /** Queues the head of the answer or a piece of its body. The last piece ends the exchange. */
  public void send(HttpObject part) {
    if (over) {
      ReferenceCountUtil.release(part);
      return;
    }
    if (diversion != null) {
      diversion.accept(part);
      return;
    }
    if (part instanceof HttpResponse head && !keepAlive) {
      head.headers().set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
      if (!request.protocolVersion().equals(HttpVersion.HTTP_1_1)) {
        head.headers().remove(HttpHeaderNames.TRANSFER_ENCODING);
      }
    }
    if (!(part instanceof LastHttpContent)) {
      Channels.write(channel, part);
      return;
    }
    end();
    if (keepAlive) {
      Channels.write(channel, part);
      channel.flush();
      connection.next();
    } else {
      Channels.writeAndClose(channel, part);
    }
  }

  /**
   * Sends an answer that ends HTTP here, and hands over the bare connection; null if it is gone.
   */
  public @Nullable Channel switchProtocols(HttpResponse head) {
    if (over || channel.pipeline().get(HttpServerCodec.class) == null) {
      return null;
    }
    end();
    Channels.write(channel, head);
    channel.flush();
    channel.pipeline().remove(connection).remove(HttpServerCodec.class);
    return channel;
  }

  public void flush() {
    if (!over) {
      channel.flush();
    }
  }

  /** Closes the connection after what was sent, so that the client sees the answer as cut. */
  public void cut() {
    if (!over) {
      end();
      Channels.writeAndClose(channel, new DefaultHttpContent(Unpooled.EMPTY_BUFFER));
    }
  }

  /** Closes the connection with no answer, by a reset if asked. */
  public void abort(boolean reset) {
    if (!over) {
      end();
      channel.config().setOption(ChannelOption.SO_LINGER, reset ? 0 : -1);
      Channels.close(channel);
    }
  }

  /** Gathers the next answer instead of sending it, and gives its head and body to the receiver. */
  public void holdBack(BiConsumer<HttpResponse, byte[]> receiver) {
    List<HttpResponse> heads = new ArrayList<>();
    ByteArrayOutputStream gathered = new ByteArrayOutputStream();
    diversion =
        part -> {
          if (part instanceof HttpResponse head) {
            heads.add(
                new DefaultHttpResponse(head.protocolVersion(), head.status(), head.headers()));
          }
          if (part instanceof HttpContent content) {
            gathered.writeBytes(ByteBufUtil.getBytes(content.content()));
            content.release();
          }
          if (part instanceof LastHttpContent) {
            diversion = null;
            receiver.accept(heads.get(0), gathered.toByteArray());
          }
        };
  }

  void clientGone() {
    if (!over) {
      over = true;
      onClientGone.run();
      releaseBody();
    }
  }

  void drained() {
    if (!over) {
      onDrained.run();
    }
  }

  private void end() {
    over = true;
    releaseBody();
  }
}
