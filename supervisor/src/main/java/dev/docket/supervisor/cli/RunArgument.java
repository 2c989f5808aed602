package dev.docket.supervisor.cli;

import dev.docket.ledger.receipt.HeldFile;
import dev.docket.verify.Examined;
import dev.docket.verify.LedgerSearch;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The run that a command is about. */
final class RunArgument {
  @Parameters(
      arity = "0..1",
      paramLabel = "RUN",
      description = "A receipt's path or a docket number. Default: the latest run.")
  private @Nullable String name;

  @Option(
      names = "--ledger",
      paramLabel = "FILE",
      description = "Default: the one found by digest near the receipt.")
  private @Nullable Path ledger;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  Examined examine() throws IOException {
    return Examined.of(directory.get().locate(name), LedgerSearch.unless(ledger));
  }

  HeldFile open() throws IOException {
    return HeldFile.open(directory.get().locate(name));
  }

  Examined examine(HeldFile receipt) throws IOException {
    return Examined.of(receipt, LedgerSearch.unless(ledger));
  }
}
