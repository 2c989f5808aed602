package dev.docket.gateway.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.ReferenceCountUtil;

/** Copies what one connection reads to another, at the other's pace, until either closes. */
public final class Splice extends ChannelInboundHandlerAdapter {
  private final Channel other;

  private Splice(Channel other) {
    this.other = other;
  }

  public static void join(Channel client, Channel server) {
    client.pipeline().addLast(new Splice(server));
    server.pipeline().addLast(new Splice(client));
    server.config().setAutoRead(true);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof ByteBuf) {
      Channels.write(other, message);
      other.flush();
      context.channel().config().setAutoRead(other.isWritable());
    } else {
      // The end of the HTTP message that came before the switch.
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    other.config().setAutoRead(context.channel().isWritable());
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    Channels.writeAndClose(other, Unpooled.EMPTY_BUFFER);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Channels.close(context.channel());
  }
}
