package dev.docket.ledger.signing;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Plain Ed25519 over the canonical receipt less its signature. */
public final class Signatures {
  public static final String ALGORITHM = "ed25519";

  private Signatures() {}

  /** False for a point of small or mixed order, under which a signature can fit any message. */
  public static boolean isSoundKey(byte[] publicKey) {
    return publicKey.length == Ed25519.PUBLIC_KEY_SIZE
        && Ed25519.validatePublicKeyFull(publicKey, 0);
  }

  public static boolean verifies(ReceiptFile receipt, byte[] publicKey, byte[] signature)
      throws IOException {
    if (signature.length != Ed25519.SIGNATURE_SIZE || !isSoundKey(publicKey)) {
      return false;
    }
    ByteBuffer message = message(receipt, Json.object().putAll(receipt.summary()));
    return Ed25519.verify(
        signature, 0, publicKey, 0, message.array(), message.arrayOffset(), message.position());
  }

  /** Ed25519 needs its whole message at once. The file's size is a close bound for it. */
  static ByteBuffer message(ReceiptFile receipt, JsonObject members) throws IOException {
    long bound = receipt.size() + (1 << 16);
    if (bound > Math.min(Integer.MAX_VALUE - 8, Runtime.getRuntime().maxMemory() * 5 / 8)) {
      throw new MalformedJsonException(
          "the receipt is too large to sign or check with this much memory; raise -Xmx");
    }
    ByteBuffer message = ByteBuffer.allocate((int) bound);
    receipt.canonical(
        members.without("signature"),
        new OutputStream() {
          @Override
          public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            if (length > message.remaining()) {
              throw new MalformedJsonException("its canonical form is far larger than the file");
            }
            message.put(bytes, offset, length);
          }
        });
    return message;
  }
}
