package dev.docket.it.bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.Launcher;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.supervisor.drill.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;

/** What the benchmarks share. Each is the {@code main} of a class here whose name ends in Bench. */
public final class Bench {
  private Bench() {}

  /** A scratch sandbox that is removed when the benchmark exits. */
  public static Sandbox sandbox() throws IOException {
    Scratch scratch = new Scratch(false);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                new FutureTask<>(
                    () -> {
                      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
                      scratch.close();
                      return true;
                    })));
    Sandbox box = new Sandbox(scratch.root());
    // As from the second use on: the launcher has made its class archive.
    box.environment.remove(Launcher.NO_ARCHIVE);
    box.environment.remove(Sandbox.NO_PRACTICE);
    run(box, docket("--version"));
    Launcher.awaitClassArchive(box);
    return box;
  }

  /** A run whose child prints the gateway's URL and waits for its input to close. */
  public static List<String> waitingRun(Object... flags) {
    return docket("run", List.of(flags), "--", "sh", "-c", "echo $DOCKET_PROXY_URL; exec cat");
  }

  /** Fails unless the latest receipt verifies and has the provider's usage for that many calls. */
  public static void requireCounted(Sandbox box, long answered) throws IOException {
    requireCounted(
        box,
        box.directory(),
        receipt -> receipt.get("totals").get("usage_reported_calls"),
        answered);
  }

  /** The same, for any directory and any count that a receipt has. */
  public static void requireCounted(
      Sandbox box, DocketDirectory directory, UnaryOperator<Json> count, long answered)
      throws IOException {
    Path receipt = directory.latestReceipt();
    Await.until("the receipt", () -> Files.exists(receipt));
    run(box, docket("verify", receipt));
    long counted = count.apply(ReceiptFile.summaryOf(receipt)).longOr(0);
    if (counted < answered) {
      throw new IllegalStateException(
          answered + " calls were answered, and the receipt has " + counted);
    }
  }

  /** The seconds that one run of a command takes. */
  public static double once(Sandbox box, List<String> command) throws IOException {
    long start = System.nanoTime();
    run(box, command);
    return (System.nanoTime() - start) / 1e9;
  }

  /** A Docket command as users start it: through the launcher, with its JVM flags. */
  public static List<String> docket(Object... arguments) {
    return Sandbox.words(Needs.ROOT.resolve("docket"), List.of(arguments));
  }

  public static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** Runs a command to its end, and gives its output. It fails unless the command succeeds. */
  @CanIgnoreReturnValue
  public static String run(Sandbox box, List<String> command) throws IOException {
    Running running = box.start(command);
    running.process().getOutputStream().close();
    if (running.process().onExit().join().exitValue() != 0) {
      throw new IllegalStateException(command + " failed:\n" + running.out() + running.err());
    }
    return running.out();
  }

  /** The median seconds that a command takes, after one run that is not counted. */
  public static double seconds(Sandbox box, int rounds, List<String> command) throws IOException {
    List<Double> times = new ArrayList<>();
    for (int round = 0; round <= rounds; round++) {
      times.add(once(box, command));
    }
    return median(times.subList(1, times.size()));
  }

  /** A process's peak resident memory so far, in MiB. */
  public static double peakMib(ProcessHandle process) {
    return Double.parseDouble(
            Sandbox.read(Path.of("/proc", Long.toString(process.pid()), "status"))
                .replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"))
        / 1024;
  }

  /**
   * A process's peak resident memory over its whole life, in MiB. It waits for the process to end.
   */
  public static double peakUntilExit(ProcessHandle process) {
    double peak = 0;
    try {
      while (process.isAlive()) {
        peak = peakMib(process);
        Await.pause(20);
      }
    } catch (UncheckedIOException | NumberFormatException e) {
      // It ended between the two looks.
    }
    return peak;
  }

  @FormatMethod
  public static void row(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
