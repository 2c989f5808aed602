package dev.docket.supervisor.drill;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives calls through a run's gateway from many threads, so that they are metered like any
 * agent's.
 *
 * @param length how long to go on; null to stop after the calls
 * @param rate calls a second over all threads; null for as fast as they go
 */
public record LoadDriver(
    long calls,
    int concurrency,
    @Nullable Duration length,
    @Nullable BigDecimal rate,
    String route,
    Duration timeout) {
  /** Makes the calls, and gives its own count of them. */
  public Tally run(Map<String, String> environment) throws IOException, InterruptedException {
    System.setProperty("http.maxConnections", Integer.toString(concurrency));
    GatewayClient gateway = GatewayClient.of(environment, timeout);
    Tally tally = new Tally();
    AtomicLong next = new AtomicLong();
    long start = System.nanoTime();
    List<Thread> workers =
        Stream.generate(() -> new Thread(() -> work(gateway, tally, next, start)))
            .limit(concurrency)
            .toList();
    workers.forEach(Thread::start);
    for (Thread worker : workers) {
      worker.join();
    }
    tally.report(environment);
    return tally;
  }

  private void work(GatewayClient gateway, Tally tally, AtomicLong next, long start) {
    for (long call = next.getAndIncrement(); call < calls; call = next.getAndIncrement()) {
      long due = rate == null ? 0 : (long) (1e9 * (double) call / rate.doubleValue());
      if (length != null && Math.max(due, System.nanoTime() - start) >= length.toNanos()) {
        return;
      }
      while (System.nanoTime() - start < due) {
        LockSupport.parkNanos(due - (System.nanoTime() - start));
      }
      GatewayClient.Answer answer =
          gateway.chat(route.replaceFirst("^/+", ""), "Load call " + call + ".");
      tally.add(answer);
      if (answer.status() < 0) {
        return;
      }
    }
  }
}
