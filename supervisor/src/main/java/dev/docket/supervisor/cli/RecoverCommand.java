package dev.docket.supervisor.cli;

import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.PolicyFile;
import dev.docket.supervisor.pool.Settlements;
import dev.docket.supervisor.pool.StoreAddress;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Recovery;
import dev.docket.supervisor.run.Segment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "recover",
    header = "Write the receipts of runs whose supervisor was killed.",
    footer = "%nExample:%n  docket recover --docket-dir .docket")
final class RecoverCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "LEDGER",
      description = "Default: every ledger that has no receipt.")
  private @Nullable Path only;

  @Option(
      names = {"-p", "--policy"},
      paramLabel = "FILE",
      description = "The policy that has the password of a pool's store, if one does.")
  private @Nullable Path policyFile;

  @Mixin private DirectoryFlag flag = new DirectoryFlag();
  @Mixin private KeyFlags keys = new KeyFlags();

  @Override
  public Integer call() throws IOException {
    DocketDirectory directory =
        only == null ? flag.get() : new DocketDirectory(only.resolveSibling("..").normalize());
    if (!Files.isDirectory(directory.runs()) || (only != null && !Files.exists(only))) {
      throw new BadInputException(
          only == null
              ? "there is no " + directory.runs() + "; pass --docket-dir"
              : only + " is not a ledger in a runs/ folder");
    }
    StoreAddress store =
        policyFile == null ? null : PolicyFile.load(policyFile).find(Keys.POOL_STORE);
    int exitCode = ExitCode.OK;
    boolean found = false;
    // Finishing a rotation that was cut short gives one more ledger to recover.
    Set<Path> tried = new HashSet<>();
    for (int before = -1; before < tried.size(); ) {
      before = tried.size();
      for (Path ledger : Recovery.unfinished(directory)) {
        if ((only == null || Files.isSameFile(only, ledger)) && tried.add(ledger)) {
          found = true;
          exitCode = Math.max(exitCode, recover(directory, ledger, keys.attester()));
        }
      }
    }
    for (Path lease : new Settlements(directory).pending()) {
      found = true;
      exitCode = Math.max(exitCode, settle(lease, store));
    }
    if (!found) {
      Console.out(new Lines().add("Nothing to recover: every run has its receipt."));
    }
    return exitCode;
  }

  private static int settle(Path lease, @Nullable StoreAddress store) {
    try {
      Console.out(new Lines().add(Settlements.deliver(lease, store, System.getenv())));
      return ExitCode.OK;
    } catch (IOException | BadInputException e) {
      Console.error("the lease in " + lease + " stays counted: " + e.getMessage());
      return ExitCode.FAILED;
    }
  }

  private static int recover(DocketDirectory directory, Path ledger, Attester attester)
      throws IOException {
    try {
      Segment.Closed closed = Recovery.recover(directory, ledger, attester);
      Console.out(
          closed == null
              ? new Lines().add(ledger + " belongs to a run that is still going.")
              : Console.summary(closed));
      return ExitCode.OK;
    } catch (BadInputException e) {
      Console.error(String.valueOf(e.getMessage()));
      return ExitCode.FAILED;
    }
  }
}
