package dev.docket.supervisor.cli;

import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.HeldFile;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.launch.LaunchFolder;
import dev.docket.supervisor.process.NodeVerifier;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.report.VerdictText;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Batch;
import dev.docket.verify.LedgerSearch;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    header = "Check a receipt, and its ledger, offline.",
    exitCodeOnExecutionException = ExitCode.USAGE,
    footer =
        "%nExits 0 if it verifies, 1 if it does not, and 2 if a file cannot be read.%n%nExample:%n "
            + " docket verify .docket/latest.receipt.json")
final class VerifyCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "RECEIPT",
      description = "A path, a docket number, or a folder. Default: the latest run's.")
  private @Nullable String receipt;

  @Option(
      names = "--ledger",
      paramLabel = "FILE",
      description = "Default: the one found by digest near the receipt.")
  private @Nullable Path ledger;

  @Option(
      names = "--seal-key",
      paramLabel = "FILE|HEX",
      description = "Require a seal made with this key.")
  private @Nullable String sealKey;

  @Option(
      names = "--public-key",
      paramLabel = "HEX",
      description = "Require a signature by this Ed25519 key.")
  private @Nullable String publicKey;

  @Option(
      names = "--prices",
      paramLabel = "FILE",
      description = "Require the rates of this price table.")
  private @Nullable Path prices;

  @Option(
      names = "--require",
      paramLabel = "keys-held|isolated",
      description = "Require the ledger to state this boundary, or a stronger one.")
  private @Nullable String require;

  @Mixin private ImplFlag impl = new ImplFlag();

  @Option(names = "--json", description = "Print the verdicts as JSON.")
  private boolean json;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException {
    Path path = directory.get().locate(receipt);
    Trust trust = Trust.of(sealKey, publicKey, prices).requiring(boundary());
    boolean folder = Files.isDirectory(path);
    if (folder && (ledger != null || impl.isNode())) {
      throw new BadInputException("--ledger and --impl node take one receipt, not a folder");
    }
    try {
      return folder
          ? verifyAll(path, trust)
          : impl.isNode() ? verifyWithNode(path) : verifyOne(path, trust);
    } catch (MalformedJsonException e) {
      Console.note("NOT VERIFIED: " + path + " is refused: " + Printable.shorten(e.reason(), 300));
      return ExitCode.FAILED;
    }
  }

  private @Nullable Boundary boundary() {
    Boundary named = require == null ? null : Boundary.named(require);
    if (require != null && named == null) {
      throw new BadInputException("--require takes keys-held or isolated");
    }
    return named;
  }

  private int verifyAll(Path folder, Trust trust) throws IOException {
    List<Json> outcomes = new ArrayList<>();
    long[] counts = new long[2];
    Batch.verify(
        folder,
        trust,
        outcome -> {
          counts[outcome.problem() == null ? 0 : 1]++;
          if (json) {
            outcomes.add(outcome.toJson());
          } else {
            Console.out(VerdictText.of(outcome));
          }
        });
    if (json) {
      Console.json(
          Json.object().put("ok", counts[1] == 0).put("receipts", new Json.Array(outcomes)));
    } else {
      Console.out(new Lines().format("%,d verified, %,d not verified", counts[0], counts[1]));
    }
    return counts[1] == 0 ? ExitCode.OK : ExitCode.FAILED;
  }

  private int verifyWithNode(Path path) throws IOException {
    if (prices != null) {
      throw new BadInputException(
          "the JavaScript verifier does not compare prices; drop --impl node or --prices");
    }
    try (LaunchFolder scratch = new LaunchFolder()) {
      List<String> command = new ArrayList<>(NodeVerifier.command(scratch.get()));
      // The ledger is sought for the same receipt that Node reads, though a run rotates meanwhile.
      Path copy = scratch.get().resolve("receipt.json");
      try (HeldFile held = HeldFile.open(path)) {
        Files.copy(held.stream(), copy);
      }
      command.add(copy.toString());
      BiConsumer<String, @Nullable Object> option =
          (flag, value) ->
              command.addAll(value == null ? List.of() : List.of(flag, value.toString()));
      option.accept(
          "--ledger",
          ledger == null ? LedgerSearch.find(path, ReceiptFile.summaryOf(copy)) : ledger);
      option.accept("--require", require);
      option.accept("--seal-key", sealKey);
      option.accept("--public-key", publicKey);
      command.addAll(json ? List.of("--json") : List.of());
      return new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue();
    }
  }

  private int verifyOne(Path path, Trust trust) throws IOException {
    Report report = Verifier.verify(path, ledger, trust);
    if (json) {
      Console.json(report.toJson());
    } else {
      Console.out(VerdictText.of(report));
    }
    return report.ok() ? ExitCode.OK : ExitCode.FAILED;
  }
}
