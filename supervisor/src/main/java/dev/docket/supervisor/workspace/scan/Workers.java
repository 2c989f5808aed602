package dev.docket.supervisor.workspace.scan;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Does file work on several threads, and shows its progress on a terminal once it has taken a
 * second. Work that blocks for good, on a dead mount or a file swapped for a pipe, is left behind.
 */
public final class Workers implements AutoCloseable {
  private static final long POLL_MILLIS = 200;
  private static final int POLLS_UNTIL_STALLED = 100;
  private static final int THREADS =
      Math.max(2, Math.min(8, Runtime.getRuntime().availableProcessors()));

  private final ExecutorService pool =
      Executors.newFixedThreadPool(
          THREADS,
          work -> {
            Thread thread = new Thread(work, "docket-files");
            thread.setDaemon(true);
            return thread;
          });
  private final LongAdder beats = new LongAdder();
  private final long start = System.nanoTime();
  private @Nullable Boolean terminal;

  /** Tells that a long task is still moving. */
  public void beat() {
    beats.increment();
  }

  /**
   * Runs a task on each item, and gives the items that were not finished because work had stalled.
   */
  public <T> List<T> each(List<T> items, IntFunction<String> progress, Consumer<T> task) {
    AtomicInteger next = new AtomicInteger();
    AtomicIntegerArray done = new AtomicIntegerArray(items.size());
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
            task.accept(items.get(i));
            done.lazySet(i, 1);
            beat();
          }
        };
    CompletableFuture<?>[] shares = new CompletableFuture<?>[Math.min(THREADS, items.size())];
    Arrays.setAll(shares, i -> CompletableFuture.runAsync(worker, pool));
    CompletableFuture<Void> all = CompletableFuture.allOf(shares);
    long seen = -1;
    for (int idle = 0; idle < POLLS_UNTIL_STALLED; idle++) {
      if (await(all)) {
        return List.of();
      }
      show(progress.apply(Math.min(next.get(), items.size())));
      if (seen != beats.sum()) {
        seen = beats.sum();
        idle = 0;
      }
    }
    next.set(items.size());
    return IntStream.range(0, items.size())
        .filter(i -> done.get(i) == 0)
        .mapToObj(items::get)
        .toList();
  }

  private static boolean await(CompletableFuture<Void> all) {
    try {
      all.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private void show(String progress) {
    if (terminal == null && System.nanoTime() - start > TimeUnit.SECONDS.toNanos(1)) {
      try {
        terminal =
            new ProcessBuilder("test", "-t", "2")
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start()
                    .onExit()
                    .join()
                    .exitValue()
                == 0;
      } catch (IOException e) {
        terminal = false;
      }
    }
    overwriteLine("docket: " + progress);
  }

  private void overwriteLine(String text) {
    if (Boolean.TRUE.equals(terminal)) {
      System.err.print("\r" + text + "\033[K");
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    overwriteLine("");
  }
}
