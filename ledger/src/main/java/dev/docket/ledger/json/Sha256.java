package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** SHA-256, the one hash of the format. */
public final class Sha256 {
  private static final ThreadLocal<MessageDigest> REUSED =
      ThreadLocal.withInitial(Sha256::newDigest);
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);

  private Sha256() {}

  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }

  public static byte[] of(byte[] bytes, int offset, int length) {
    MessageDigest digest = REUSED.get();
    digest.update(bytes, offset, length);
    return digest.digest();
  }

  public static String hex(byte[] bytes) {
    return spell(of(bytes, 0, bytes.length));
  }

  public static String hex(Path file) throws IOException {
    return hex(Files.newInputStream(file));
  }

  /** Reads the stream to its end, and closes it. */
  public static String hex(InputStream bytes) throws IOException {
    MessageDigest digest = newDigest();
    try (InputStream in = new DigestInputStream(bytes, digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return spell(digest.digest());
  }

  /** A digest in lower-case hex. {@code HexFormat} costs more than the hashing of an event. */
  public static String spell(byte[] digest) {
    byte[] hex = new byte[digest.length * 2];
    for (int i = 0; i < digest.length; i++) {
      hex[2 * i] = DIGITS[(digest[i] >> 4) & 15];
      hex[2 * i + 1] = DIGITS[digest[i] & 15];
    }
    return new String(hex, ISO_8859_1);
  }
}
