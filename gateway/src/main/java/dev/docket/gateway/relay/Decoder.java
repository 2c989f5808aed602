package dev.docket.gateway.relay;

import dev.docket.gateway.dialect.ByteSink;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Undoes a body's content coding, piece by piece, for those who must read it. */
public final class Decoder implements AutoCloseable {
  private static final Pattern READABLE = Pattern.compile("(?i)(gzip|deflate|identity)(;.*)?");

  private final @Nullable EmbeddedChannel codec;
  private final ByteSink sink;
  private boolean broken;

  /**
   * Decodes for a sink.
   *
   * @param coding the {@code Content-Encoding} header, if there was one
   */
  public Decoder(@Nullable String coding, ByteSink sink) {
    this.sink = sink;
    String name = coding == null ? "identity" : coding.strip().toLowerCase(Locale.ROOT);
    ChannelHandler inflater =
        switch (name) {
          case "gzip", "x-gzip" -> new JdkZlibDecoder(ZlibWrapper.GZIP, true, 0);
          case "deflate" -> new JdkZlibDecoder(ZlibWrapper.ZLIB_OR_NONE, 0);
          default -> null;
        };
    this.broken = inflater == null && !name.equals("identity");
    this.codec =
        inflater == null
            ? null
            : new EmbeddedChannel(
                inflater,
                new SimpleChannelInboundHandler<ByteBuf>() {
                  @Override
                  protected void channelRead0(ChannelHandlerContext context, ByteBuf decoded) {
                    deliver(decoded);
                  }
                });
  }

  /** An {@code Accept-Encoding} header less the codings that cannot be undone here. */
  public static String acceptable(String offered) {
    String kept =
        Arrays.stream(offered.split(","))
            .map(String::strip)
            .filter(READABLE.asMatchPredicate())
            .collect(Collectors.joining(", "));
    return kept.isEmpty() ? "identity" : kept;
  }

  /** Whether the coding is unknown or the bytes were not in it. */
  public boolean isBroken() {
    return broken;
  }

  /** Reads a piece, and leaves it as it was. */
  public void feed(ByteBuf piece) {
    if (broken || !piece.isReadable()) {
      return;
    }
    if (codec == null) {
      deliver(piece);
      return;
    }
    try {
      codec.writeInbound(piece.retainedDuplicate());
    } catch (DecoderException e) {
      broken = true;
    }
  }

  private void deliver(ByteBuf bytes) {
    if (bytes.hasArray()) {
      sink.accept(bytes.array(), bytes.arrayOffset() + bytes.readerIndex(), bytes.readableBytes());
    } else {
      ByteBuf copy = bytes.alloc().heapBuffer(bytes.readableBytes());
      try {
        deliver(copy.writeBytes(bytes, bytes.readerIndex(), bytes.readableBytes()));
      } finally {
        copy.release();
      }
    }
  }

  @Override
  public void close() {
    try {
      if (codec != null) {
        codec.finishAndReleaseAll();
      }
    } catch (DecoderException e) {
      broken = true;
    }
  }
}
