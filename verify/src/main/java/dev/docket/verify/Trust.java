package dev.docket.verify;

import dev.docket.ledger.signing.SealKey;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the reader brings from outside the files.
 *
 * @param sealKey if given, the receipt must be sealed with it
 * @param publicKey if given, in hex, the receipt must be signed with it
 */
public record Trust(@Nullable SealKey sealKey, @Nullable String publicKey) {
  public static final Trust NOTHING = new Trust(null, null);

  /**
   * The keys as a user gives them.
   *
   * @param sealKey a key file, or the key in hex
   * @throws BadInputException if one is not a key
   */
  public static Trust of(@Nullable String sealKey, @Nullable String publicKey) {
    if (publicKey != null && !publicKey.strip().matches("\\p{XDigit}{64}")) {
      throw new BadInputException("--public-key must be 64 hex digits");
    }
    SealKey key = null;
    if (sealKey != null) {
      boolean file = Files.exists(Path.of(sealKey));
      key =
          SealKey.fromHex(
              file ? UserFile.read(Path.of(sealKey)) : sealKey,
              file ? sealKey : "--seal-key names no file, and its value");
    }
    return new Trust(key, publicKey == null ? null : publicKey.strip());
  }
}
