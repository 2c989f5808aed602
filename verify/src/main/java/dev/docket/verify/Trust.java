package dev.docket.verify;

import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.price.PriceTable;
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
 * @param prices if given, the receipt's rates must be this table's
 * @param boundary if given, the ledger must state this boundary or a stronger one
 */
public record Trust(
    @Nullable SealKey sealKey,
    @Nullable String publicKey,
    @Nullable PriceTable prices,
    @Nullable Boundary boundary) {
  public static final Trust NOTHING = new Trust(null, null, null);

  public Trust(@Nullable SealKey sealKey, @Nullable String publicKey, @Nullable PriceTable prices) {
    this(sealKey, publicKey, prices, null);
  }

  public Trust requiring(@Nullable Boundary least) {
    return new Trust(sealKey, publicKey, prices, least);
  }

  /**
   * The keys as a user gives them.
   *
   * @param sealKey a key file, or the key in hex
   * @throws BadInputException if one is not a key
   */
  public static Trust of(
      @Nullable String sealKey, @Nullable String publicKey, @Nullable Path prices) {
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
    return new Trust(
        key,
        publicKey == null ? null : publicKey.strip(),
        prices == null ? null : PriceTable.load(prices));
  }
}
