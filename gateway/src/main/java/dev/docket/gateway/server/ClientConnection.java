package dev.docket.gateway.server;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.gateway.provider.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers each request of one connection, and serves them one at a time, in order. */
final class ClientConnection extends ChannelInboundHandlerAdapter {
  /** Room for a body follows the bytes that have come, not the length that was declared. */
  private static final int ROOM_AHEAD = 16;

  private static final Duration LINGER = Duration.ofSeconds(5);

  /** A request that stops arriving must not keep its share of the memory for bodies. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Router router;
  private final BodyMemory memory;

  /** What a client that pipelines has sent ahead. Reading stops while this holds anything. */
  private final Queue<Object> ahead = new ArrayDeque<>();

  private State state = new Idle();
  private boolean watching;
  private @Nullable ChannelHandlerContext context;

  private sealed interface State {}

  private record Idle() implements State {}

  private record Receiving(HttpRequest head, Consumer<Exchange> handler, ByteBuf body)
      implements State {}

  private record Serving(Exchange exchange) implements State {}

  private record Closing() implements State {}

  ClientConnection(Router router, BodyMemory memory) {
    this.router = router;
    this.memory = memory;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext added) {
    context = added;
  }

  private Channel channel() {
    return requireNonNull(context).channel();
  }

  @Override
  public void channelRead(ChannelHandlerContext ignored, Object message) {
    if (state instanceof Serving || !ahead.isEmpty()) {
      ahead.add(message);
      channel().config().setAutoRead(false);
    } else {
      take(message);
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ignored) {
    watchProgress();
  }

  private void watchProgress() {
    if (!watching && state instanceof Receiving request) {
      watching = true;
      int received = request.body().writerIndex();
      // The timer must not keep a finished request's body alive.
      java.lang.ref.WeakReference<Receiving> watched = new java.lang.ref.WeakReference<>(request);
      Channels.later(
          channel().eventLoop(),
          PATIENCE,
          () -> {
            watching = false;
            if (state instanceof Receiving now
                && now.equals(watched.get())
                && now.body().writerIndex() == received) {
              reject(Reply.error(408, "request_timeout", "the request stopped arriving"));
            }
            watchProgress();
          });
    }
  }

  boolean isServing() {
    return state instanceof Serving;
  }

  boolean listensAt(Origin origin) {
    return origin.isLoopback() && Listener.portOf(channel()) == origin.port();
  }

  private void take(Object message) {
    try {
      if (state instanceof Closing) {
        return;
      }
      if (message instanceof HttpObject part && part.decoderResult().isFailure()) {
        reject(
            Reply.error(
                400,
                "bad_request",
                "the request is not well-formed HTTP, or its head is too large"));
        return;
      }
      if (message instanceof HttpRequest head) {
        begin(head);
      }
      if (message instanceof HttpContent content && state instanceof Receiving request) {
        receive(request, content);
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  private void begin(HttpRequest head) {
    long length = HttpUtil.getContentLength(head, 0L);
    Consumer<Exchange> handler = router.route(head, this::listensAt);
    if (handler == null) {
      reject(router.challenge(head));
    } else if (length > BodyMemory.MOST_FOR_ONE) {
      reject(tooLarge());
    } else {
      state =
          new Receiving(head, handler, channel().alloc().heapBuffer((int) Math.min(length, 4096)));
      if (HttpUtil.is100ContinueExpected(head)) {
        Channels.write(
            channel(),
            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        channel().flush();
      }
    }
  }

  private void receive(Receiving request, HttpContent content) {
    int size = content.content().readableBytes();
    if (request.body().writerIndex() + size > BodyMemory.MOST_FOR_ONE) {
      reject(tooLarge());
    } else if (!memory.take(size)) {
      reject(
          Reply.refusal(
              ErrorShape.OPENAI,
              Refusal.passing("overloaded", "256 MiB of requests are already waiting")));
    } else {
      ByteBuf body = request.body();
      long needed = (long) body.writerIndex() + size;
      if (needed > body.capacity()) {
        body.capacity(
            (int)
                Math.max(
                    needed,
                    Math.min(
                        needed * ROOM_AHEAD,
                        HttpUtil.getContentLength(request.head(), needed * 2))));
      }
      body.writeBytes(content.content());
      if (content instanceof LastHttpContent) {
        Exchange exchange = new Exchange(this, channel(), request.head(), request.body());
        state = new Serving(exchange);
        request.handler().accept(exchange);
      }
    }
  }

  private static Reply tooLarge() {
    return Reply.error(413, "request_too_large", "the request is larger than 64 MiB");
  }

  /** Answers at once, but reads on for a while: closing on unread bytes would lose the answer. */
  private void reject(Reply reply) {
    leave();
    Channels.write(channel(), reply.with("connection", "close").toResponse());
    channel().flush();
    Channel rejected = channel();
    Channels.later(rejected.eventLoop(), LINGER, () -> Channels.close(rejected));
  }

  void release(ByteBuf body) {
    memory.give(body.writerIndex());
    body.release();
  }

  /** The current exchange has been answered. */
  void next() {
    if (state instanceof Serving) {
      state = new Idle();
    }
    if (!ahead.isEmpty()) {
      channel().eventLoop().execute(this::catchUp);
    }
  }

  /** A client that does not read its answers is not served further. */
  private void catchUp() {
    while (!(state instanceof Serving) && !ahead.isEmpty() && channel().isWritable()) {
      take(ahead.remove());
    }
    channel()
        .config()
        .setAutoRead(ahead.isEmpty() && (channel().isWritable() || state instanceof Serving));
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ignored) {
    if (state instanceof Serving serving && channel().isWritable()) {
      serving.exchange().drained();
    }
    channel().eventLoop().execute(this::catchUp);
  }

  @Override
  public void channelInactive(ChannelHandlerContext ignored) {
    leave();
    ahead.forEach(ReferenceCountUtil::release);
    ahead.clear();
  }

  private void leave() {
    State last = state;
    state = new Closing();
    if (last instanceof Receiving request) {
      release(request.body());
    } else if (last instanceof Serving serving) {
      serving.exchange().clientGone();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext ignored, Throwable cause) {
    if (!(cause instanceof IOException || cause instanceof CodecException)) {
      Thread.currentThread()
          .getUncaughtExceptionHandler()
          .uncaughtException(Thread.currentThread(), cause);
    }
    Channels.close(channel());
  }
}
