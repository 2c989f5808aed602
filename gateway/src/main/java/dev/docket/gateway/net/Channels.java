package dev.docket.gateway.net;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Channel operations whose outcome needs no watching: a failure closes the channel, which is seen.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Channels {
  private Channels() {}

  public static void write(Channel channel, Object message) {
    channel.write(message, channel.voidPromise());
  }

  public static void writeAndClose(Channel channel, Object message) {
    channel.writeAndFlush(message).addListener(ChannelFutureListener.CLOSE);
  }

  public static void close(Channel channel) {
    channel.close();
  }

  /** Runs an action when an operation has ended, well or badly. */
  public static void when(io.netty.util.concurrent.Future<?> operation, Runnable action) {
    operation.addListener(done -> action.run());
  }

  /** Runs an action later on the loop; the result cancels it. */
  @CanIgnoreReturnValue
  public static Runnable later(EventLoop loop, Duration delay, Runnable action) {
    io.netty.util.concurrent.Future<?> task =
        loop.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
    return () -> task.cancel(false);
  }
}
