package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.receipt.DocketDirectory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that says where runs are recorded. */
final class DirectoryFlag {
  @Option(
      names = "--docket-dir",
      paramLabel = "DIR",
      order = 30,
      description = "Where ledgers and receipts are kept. Default: .docket")
  private @Nullable Path root;

  boolean isGiven() {
    return root != null;
  }

  DocketDirectory get() {
    return new DocketDirectory(requireNonNullElse(root, Path.of(DocketDirectory.DEFAULT)));
  }
}
