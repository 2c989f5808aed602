package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.report.VerdictText;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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
  @Parameters(arity = "0..1", paramLabel = "RECEIPT", description = "Default: the latest run's.")
  private @Nullable Path receipt;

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

  @Option(names = "--json", description = "Print the verdicts as JSON.")
  private boolean json;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException {
    Path path = requireNonNullElse(receipt, directory.get().latestReceipt());
    Trust trust = Trust.of(sealKey, publicKey);
    Report report;
    try {
      report =
          ledger == null
              ? Verifier.verify(path, trust)
              : Verifier.verify(ReceiptFile.open(path), ledger, trust);
    } catch (MalformedJsonException e) {
      Console.note("NOT VERIFIED: " + path + " is refused: " + Printable.shorten(e.reason(), 300));
      return ExitCode.FAILED;
    }
    if (json) {
      Console.json(report.toJson());
    } else {
      Console.out(VerdictText.of(report));
    }
    return report.ok() ? ExitCode.OK : ExitCode.FAILED;
  }
}
