package dev.docket.ledger.signing;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The shared secret of an HMAC-SHA256 seal. */
public final class SealKey {
  public static final String ALGORITHM = "hmac-sha256";

  private static final int SHORTEST_BYTES = 16;

  private final byte[] key;

  private SealKey(byte[] key) {
    this.key = key;
  }

  /**
   * The key that some hex spells.
   *
   * @param origin where it came from, for an error; the key itself is never shown
   */
  public static SealKey fromHex(String hex, String origin) {
    if (!hex.strip().matches("(?:\\p{XDigit}{2}){1,1024}+")) {
      throw new BadInputException(origin + " is not a seal key: expected 64 hex digits");
    }
    byte[] key = HexFormat.of().parseHex(hex.strip());
    if (key.length < SHORTEST_BYTES
        || IntStream.range(0, key.length).map(i -> key[i]).distinct().count() < 4) {
      throw new BadInputException(
          origin + " is too weak for a seal key: it needs at least 16 random bytes");
    }
    return new SealKey(key);
  }

  public String id() {
    return Sha256.hex(key).substring(0, 16);
  }

  /** The seal's value for a receipt, in hex. */
  public String value(ReceiptFile receipt) throws IOException {
    Mac mac;
    try {
      mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has HMAC-SHA256", e);
    }
    receipt.canonical(
        Json.object().putAll(receipt.summary()).without("seal", "signature"),
        new OutputStream() {
          @Override
          public void write(int b) {
            mac.update((byte) b);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            mac.update(bytes, offset, length);
          }
        });
    return Sha256.spell(mac.doFinal());
  }
}
