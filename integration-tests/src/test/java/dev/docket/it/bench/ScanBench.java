package dev.docket.it.bench;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.workspace.scan.Index;
import dev.docket.supervisor.workspace.scan.Scan;
import dev.docket.supervisor.workspace.scan.Scope;
import dev.docket.supervisor.workspace.scan.Tree;
import dev.docket.supervisor.workspace.scan.TreeTooLargeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scan of 50,000 files, against {@code sha256sum} and {@code git status}. */
public final class ScanBench {
  private static final int FILES = 50_000;
  private static final int ROUNDS = 3;

  private ScanBench() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 0) {
      scanOnce();
      return;
    }
    Sandbox box = Bench.sandbox();
    Random random = new Random(7);
    long bytes = 0;
    for (int i = 0; i < FILES; i++) {
      // Sizes like those of source files: half under 2 KB, and a few over 100 KB.
      byte[] content =
          new byte[(int) Math.min(1 << 20, Math.exp(7.6 + 1.4 * random.nextGaussian()))];
      random.nextBytes(content);
      Path directory =
          Files.createDirectories(box.work.resolve("module" + i / 1000 + "/package" + i / 20));
      Files.write(directory.resolve("File" + i + ".java"), content);
      bytes += content.length;
    }
    Await.pause(1100);
    Bench.run(
        box,
        shell(
            "git init -q && git -c core.bigFileThreshold=1 -c core.compression=0 add . && git -c"
                + " gc.auto=0 -c user.name=bench -c user.email=bench@example.com commit -qm files"
                + " && git ls-files > ../list"));
    double sums = Bench.seconds(box, ROUNDS, shell("xargs sha256sum < ../list > /dev/null"));
    double status = Bench.seconds(box, ROUNDS, shell("git status"));
    List<Double> first = new ArrayList<>();
    List<Double> later = new ArrayList<>();
    List<Double> after = new ArrayList<>();
    List<String> scan =
        Sandbox.words(
            Sandbox.JAVA,
            "-XX:+UseSerialGC",
            launcherFlags(),
            "-cp",
            classPath(),
            ScanBench.class.getName(),
            "once");
    for (int round = 0; round < ROUNDS; round++) {
      Bench.run(box, shell("rm -rf ~/.docket"));
      first.add(Double.parseDouble(Bench.run(box, scan).lines().toList().get(0)));
      List<String> times = Bench.run(box, scan).lines().toList();
      later.add(Double.parseDouble(times.get(0)));
      after.add(Double.parseDouble(times.get(1)));
    }
    Bench.row(
        "%,d files, %,d MiB%n%n| Scan | Seconds | Peer | Seconds | Ratio |%n| --- | --- | --- | ---"
            + " | --- |",
        FILES, bytes >> 20);
    row("First", first, "sha256sum", sums);
    row("Unchanged, at the start of a later run", later, "git status", status);
    row("Unchanged, at the end of a run", after, "git status", status);
  }

  private static void row(String name, List<Double> times, String peer, double theirs) {
    Bench.row(
        "| %s | %.3f | `%s` | %.3f | %.2f |",
        name, Bench.median(times), peer, theirs, Bench.median(times) / theirs);
  }

  private static List<String> shell(String script) {
    return List.of("sh", "-c", script);
  }

  /** The flags of {@code docket run}. */
  private static List<String> launcherFlags() {
    return Stream.of("common", "serving")
        .map(
            name ->
                "@" + Needs.ROOT.resolve("supervisor/src/main/bin/jvm/" + name).toAbsolutePath())
        .toList();
  }

  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(":", -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(":"));
  }

  /**
   * Prints the seconds of a run's two scans, in a fresh JVM, with the index's loading and saving.
   */
  private static void scanOnce() throws TreeTooLargeException {
    Path root = Path.of("").toAbsolutePath();
    Scan.Limits limits =
        new Scan.Limits(
            Policy.DEFAULT.get(Keys.FILES_MAX_PATHS), Policy.DEFAULT.get(Keys.FILES_MAX_BYTES));
    long start = System.nanoTime();
    Scope scope = new Scope(root, Policy.DEFAULT, Set.of(), System.getenv());
    Index index = new Index(DocketDirectory.ofUser(System.getenv()), root);
    Tree before = Scan.before(scope, index.load(), limits);
    index.update(before);
    long middle = System.nanoTime();
    if (!before.changesTo(Scan.after(scope, before, limits)).isEmpty() || before.files() != FILES) {
      throw new IllegalStateException("the scan is wrong");
    }
    Bench.row("%f%n%f", (middle - start) / 1e9, (System.nanoTime() - middle) / 1e9);
  }
}
