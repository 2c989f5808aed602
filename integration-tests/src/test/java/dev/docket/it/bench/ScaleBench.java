package dev.docket.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.Attester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Each operation at a size and at ten times that size, from the command's start to its end. */
public final class ScaleBench {
  private static final int CALLS = 20;

  private record Cost(double seconds, double mib) {}

  @FunctionalInterface
  private interface Operation {
    Cost at(Sandbox box, int size) throws IOException;
  }

  private ScaleBench() {}

  public static void main(String[] args) throws IOException {
    Sandbox box = Bench.sandbox();
    Bench.row(
        "| Operation | Size | Seconds | At ten times | MiB | At ten times"
            + " |%n|---|---|--:|--:|--:|--:|");
    compare(box, "`verify`", 20_000, "calls", (in, n) -> cost(in, "verify", longRun(in, n)));
    compare(
        box,
        "`report --html`",
        20_000,
        "calls",
        (in, n) -> cost(in, "report", "--html", "--out=/dev/null", longRun(in, n)));
    compare(box, "`recover`", 20_000, "calls", ScaleBench::recover);
    compare(box, "`verify DIR`", 100, "runs", (in, n) -> cost(in, "verify", history(in, n)));
    compare(box, "`ls`", 100, "runs", (in, n) -> cost(in, "ls", "--docket-dir", history(in, n)));
    compare(box, "`run --snapshot`", 2000, "files", ScaleBench::snapshot);
    compare(
        box,
        "`restore --apply`",
        2000,
        "files",
        (in, n) -> cost(in, "restore", "--apply", records(in, "tree", n).latestReceipt()));
    compare(box, "A run of 20 requests", 2000, "KB each", (in, n) -> calls(in, n * 1000, 1, 1));
    compare(box, "A run of 20 streams", 5000, "events each", (in, n) -> calls(in, 2000, n, 1));
    compare(box, "A run of 20 calls a caller", 32, "callers", (in, n) -> calls(in, 2000, 1, n));
  }

  private static void compare(Sandbox box, String name, int size, String unit, Operation operation)
      throws IOException {
    Cost usual = operation.at(box, size);
    Cost tenfold = operation.at(box, 10 * size);
    Bench.row(
        "| %s | %,d %s | %.1f | %.1f | %.0f | %.0f |",
        name, size, unit, usual.seconds(), tenfold.seconds(), usual.mib(), tenfold.mib());
  }

  private static Cost cost(Sandbox box, Object... arguments) throws IOException {
    long start = System.nanoTime();
    try (Running command = box.start(Bench.docket(arguments))) {
      return end(command, start);
    }
  }

  private static Cost end(Running command, long start) throws IOException {
    command.process().getOutputStream().close();
    double mib = Bench.peakUntilExit(command.process().toHandle());
    double seconds = (System.nanoTime() - start) / 1e9;
    command.await().expect(0);
    return new Cost(seconds, mib);
  }

  private static DocketDirectory records(Sandbox box, String kind, int size) {
    return new DocketDirectory(box.home.resolve(kind + size));
  }

  private static Path longRun(Sandbox box, int calls) throws IOException {
    DocketDirectory records = records(box, "run", calls);
    String number = "DKT-20270101-000001";
    return Files.exists(records.root())
        ? records.receipt(number)
        : LongRun.write(records, number, calls, Attester.NONE);
  }

  private static Cost recover(Sandbox box, int calls) throws IOException {
    Files.delete(longRun(box, calls));
    return cost(box, "recover", "--docket-dir", records(box, "run", calls).root());
  }

  private static Path history(Sandbox box, int runs) throws IOException {
    DocketDirectory records = records(box, "history", runs);
    if (!Files.exists(records.root())) {
      for (int run = 0; run < runs; run++) {
        LongRun.write(records, "DKT-20270101-" + run, 100, Attester.NONE);
      }
    }
    return records.root();
  }

  /** A run that removes every file of a tree. */
  private static Cost snapshot(Sandbox box, int files) throws IOException {
    Path tree = box.work.resolve("tree" + files);
    for (int file = 0; file < files; file++) {
      Files.writeString(
          Files.createDirectories(tree.resolve("src/" + file / 20)).resolve(file + ".txt"),
          (files + " " + file + "\n").repeat(100));
    }
    return cost(
        box,
        "run",
        "--snapshot",
        "--cwd",
        tree,
        "--docket-dir",
        records(box, "tree", files).root(),
        "--",
        "rm",
        "-r",
        "src");
  }

  private static Cost calls(Sandbox box, int bytes, int events, int callers) throws IOException {
    byte[] stream =
        ("data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\" word\"}}]}\n\n".repeat(events)
                + "data: "
                + StubServer.chatAnswer(1000, events)
                + "\n\ndata: [DONE]\n\n")
            .getBytes(UTF_8);
    String body = Load.request(bytes, bytes / 1000, "\"stream\":true,");
    Path empty = Files.createDirectories(box.work.resolve("empty"));
    long start = System.nanoTime();
    Cost cost;
    try (StubServer provider =
            new StubServer(
                (request, wire) -> {
                  wire.startEvents();
                  wire.chunk(stream);
                  wire.end();
                });
        LiveRun run =
            new LiveRun(
                box.start(
                    Bench.waitingRun(
                        "--max-usd=100000",
                        "--cwd",
                        empty,
                        "--docket-dir",
                        box.directory().root(),
                        provider.as("openai"))))) {
      for (int call = 0; call < CALLS; call++) {
        Stream.generate(() -> run.send(run.request(LiveRun.CHAT, body)))
            .limit(callers)
            .toList()
            .forEach(CompletableFuture::join);
        provider.requests.clear();
      }
      cost = end(run.supervisor, start);
    }
    Bench.requireCounted(box, (long) CALLS * callers);
    return cost;
  }
}
