package dev.docket.gateway.server;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Headers;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.codec.http2.HttpConversionUtil;
import java.util.List;
import java.util.function.Supplier;

/** Tells from a connection's first bytes whether it speaks HTTP/1.1, or HTTP/2 in clear text. */
final class Protocols extends ByteToMessageDecoder {
  private static final int PREFACE = 'P' << 16 | 'R' << 8 | 'I';

  private final Supplier<ChannelHandler> server;

  /** Takes what serves the requests of one HTTP/1.1 connection, or of one HTTP/2 stream. */
  Protocols(Supplier<ChannelHandler> server) {
    this.server = server;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.readableBytes() >= 3) {
      if (in.getMedium(in.readerIndex()) == PREFACE) {
        Streams.serve(context.pipeline(), server);
      } else {
        context.pipeline().addLast(new HttpServerCodec(Headers.LIMITS), server.get());
      }
      context.pipeline().remove(this);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Channels.close(context.channel());
  }

  /** Makes each stream look like a connection with one request. Few runs load this. */
  private static final class Streams extends ChannelInboundHandlerAdapter {
    static void serve(ChannelPipeline pipeline, Supplier<ChannelHandler> server) {
      pipeline.addLast(
          Http2FrameCodecBuilder.forServer()
              .initialSettings(
                  new Http2Settings()
                      .maxHeaderListSize(Headers.LIMITS.getMaxHeaderSize())
                      .maxConcurrentStreams(4096)
                      .initialWindowSize(1 << 20))
              .gracefulShutdownTimeoutMillis(0)
              .build(),
          new Http2MultiplexHandler(
              new ChannelInitializer<Channel>() {
                @Override
                protected void initChannel(Channel stream) {
                  stream
                      .pipeline()
                      .addLast(
                          new Http2StreamFrameToHttpObjectCodec(true), new Streams(), server.get());
                }
              }),
          new Streams());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      if (message instanceof HttpRequest head) {
        for (HttpConversionUtil.ExtensionHeaderNames added :
            HttpConversionUtil.ExtensionHeaderNames.values()) {
          head.headers().remove(added.text());
        }
      }
      context.fireChannelRead(message);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      Channels.close(context.channel());
    }
  }
}
