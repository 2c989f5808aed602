package dev.docket.it.bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Postgres;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Calls per second with a pool on each store, beside a run with only a dollar cap of its own. */
public final class PoolBench {
  private static final int CONNECTIONS = 32;
  private static final int WARM_SECONDS = 8;
  private static final int ROUNDS = 9;
  private static final String POOL = "[pool]\nname = 'bench'\nperiod = 'month'\nmax_usd = 500\n";

  private record Subject(
      String name, Running run, List<Double> rates, List<Double> micros, AtomicLong calls) {
    Duration processorTime() {
      return run.process().info().totalCpuDuration().orElseThrow();
    }
  }

  private PoolBench() {}

  @SuppressWarnings("try") // The mock is only held open.
  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    box.environment.put("DOCKET_POOL_PASSWORD", Postgres.PASSWORD);
    Path body = box.write("body.json", Load.request(2047, 2, ""));
    try (Running mock = Nginx.mock(box);
        Postgres postgres = new Postgres()) {
      List<Subject> subjects =
          List.of(
              start(box, "No pool", "[caps]\nmax_usd = 500\n"),
              start(box, "Local", POOL),
              start(box, "PostgreSQL", POOL + "store = '" + postgres.url() + "'\n"));
      for (Subject subject : subjects) {
        load(box, subject, body, WARM_SECONDS);
      }
      for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < subjects.size(); turn++) {
          Subject subject = subjects.get((round + turn) % subjects.size());
          Duration before = subject.processorTime();
          Load load = load(box, subject, body, 1);
          subject.rates().add(load.perSecond());
          subject
              .micros()
              .add(subject.processorTime().minus(before).toNanos() / 1e3 / load.calls());
        }
      }
      Bench.row("| Pool | Calls/s | Against no pool | Supervisor CPU us/call |%n|---|--:|--:|--:|");
      List<Double> plain = subjects.get(0).rates();
      for (Subject subject : subjects) {
        List<Double> ratios =
            IntStream.range(0, ROUNDS)
                .mapToObj(i -> subject.rates().get(i) / plain.get(i))
                .toList();
        Bench.row(
            "| %s | %,.0f | %.3f | %.1f |",
            subject.name(),
            Bench.median(subject.rates()),
            Bench.median(ratios),
            Bench.median(subject.micros()));
        subject.run().finish().expect(0);
        Bench.requireCounted(box, subject.calls().get());
      }
    }
  }

  private static Subject start(Sandbox box, String name, String policy) throws IOException {
    Path file =
        box.write(name + ".toml", policy + "[resilience]\nmax_ledger_bytes = 100000000000\n");
    List<String> command = Bench.waitingRun("-p", file, "--upstream", "openai=" + Nginx.MOCK);
    return new Subject(
        name,
        box.start(Sandbox.words("taskset", "-c", "1", command)),
        new ArrayList<>(),
        new ArrayList<>(),
        new AtomicLong());
  }

  @CanIgnoreReturnValue
  private static Load load(Sandbox box, Subject subject, Path body, int seconds)
      throws IOException {
    String url = subject.run().firstLine() + "openai/v1/chat/completions";
    Load load = Load.measure(box, url, List.of(), body, CONNECTIONS, seconds);
    subject.calls().addAndGet(load.calls());
    return load;
  }
}
