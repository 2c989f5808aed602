package dev.docket.supervisor.cli;

import dev.docket.ledger.signing.SigningKey;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "keygen",
    header = "Make an Ed25519 key for signing receipts.",
    footer = "%nExample:%n  docket keygen ~/signing.key")
final class KeygenCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "PATH",
      description = "Default: " + SigningKey.USUAL_NAME)
  private Path path = Path.of(SigningKey.USUAL_NAME);

  @Option(names = "--force", description = "Replace the file if it exists.")
  private boolean force;

  @Override
  public Integer call() throws IOException {
    String publicKey = SigningKey.generate(path, force).publicKey();
    Console.out(
        new Lines()
            .add(
                "private key  "
                    + path
                    + "  (mode 0600; keep it secret, out of git and out of the agent's reach)")
            .add("public key   " + publicKey)
            .add("")
            .add("Sign with:    docket run --sign " + Lines.shellWord(path) + " -- <your agent>")
            .add("Check with:   docket verify --public-key " + publicKey));
    return ExitCode.OK;
  }
}
