package dev.docket.supervisor.cli;

import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.signing.SealKey;
import dev.docket.ledger.signing.SigningKey;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that have a receipt sealed or signed. */
final class KeyFlags {
  @Option(
      names = "--seal",
      order = 40,
      description = "Seal the receipt with the HMAC key in ~/.docket/seal.key, made on first use.")
  private boolean seal;

  @Option(
      names = "--sign",
      paramLabel = "KEY",
      order = 41,
      description = "Sign the receipt with an Ed25519 key from `docket keygen`.")
  @Nullable Path signingKey;

  /** Reads the keys now, so that a bad one stops a run before it starts. */
  Attester attester() throws IOException {
    SigningKey signer = signingKey == null ? null : SigningKey.read(signingKey);
    return new Attester(
        seal ? SealKey.ofUser(DocketDirectory.ofUser(System.getenv())) : null, signer);
  }
}
