package dev.docket.gateway.net;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.netty.buffer.AdaptiveByteBufAllocator;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The gateway's one thread and its buffers. One thread is ample for the traffic of any agent, and
 * it makes admission and the order of events free of races.
 */
public final class Loop implements AutoCloseable {
  static {
    // Each of these saves start-up time or a stray warning; a user's own setting wins.
    Map.of(
            "io.netty.machineId",
            "02:00:00:00:00:00",
            "io.netty.processId",
            "1",
            "io.netty.jfr.enabled",
            "false",
            "io.netty.leakDetection.level",
            "disabled")
        .forEach(System.getProperties()::putIfAbsent);
    // Netty would keep two spare chunks a core, and large requests would churn through the heap.
    System.getProperties().putIfAbsent("io.netty.allocator.chunkReuseQueueCapacity", "16");
    io.netty.util.internal.logging.InternalLoggerFactory.setDefaultFactory(
        io.netty.util.internal.logging.JdkLoggerFactory.INSTANCE);
  }

  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("docket-gateway", true), NioIoHandler.newFactory());
  private final EventLoop loop = group.next();
  private final ByteBufAllocator buffers = new AdaptiveByteBufAllocator();

  public EventLoop events() {
    return loop;
  }

  /** The socket options for a connection, in either direction. */
  public void configure(Channel channel) {
    channel
        .config()
        .setAllocator(buffers)
        .setRecvByteBufAllocator(
            new AdaptiveRecvByteBufAllocator(2048, 8192, 256 << 10).maxMessagesPerRead(4));
  }

  /** Runs something on the gateway's thread, and waits for its result. */
  @CanIgnoreReturnValue
  public <T> T call(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, loop).join();
  }

  /** Runs something on the gateway's thread, and waits for it. */
  public void run(Runnable work) {
    CompletableFuture.runAsync(work, loop).join();
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
