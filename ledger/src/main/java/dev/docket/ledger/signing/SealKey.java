package dev.docket.ledger.signing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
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
    requireStrong(key, origin);
    return new SealKey(key);
  }

  /** Refuses a key that is short, or so repetitive that it cannot have come from chance. */
  static void requireStrong(byte[] key, String origin) {
    if (key.length < SHORTEST_BYTES
        || IntStream.range(0, key.length).map(i -> key[i]).distinct().count() < 8) {
      throw new BadInputException(
          origin + " is too weak for a key: it needs at least 16 random bytes");
    }
  }

  /**
   * The user's own key, which is made on first use.
   *
   * @throws BadInputException if its file is a link, or others can get at it
   */
  public static SealKey ofUser(DocketDirectory home) throws IOException {
    Path file = home.root().resolve("seal.key");
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      create(file, home.root());
    }
    PosixFileAttributeView posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    if (Files.isSymbolicLink(file)
        || (posix != null
            && !PosixFilePermissions.toString(posix.readAttributes().permissions())
                .endsWith("------"))) {
      throw new BadInputException(
          file
              + " must be a plain file that only you can read: chmod 600 it, or remove it to get a"
              + " new key");
    }
    return fromHex(UserFile.read(file), file.toString());
  }

  /** A link, unlike a rename, fails if another run has made the key in the meantime. */
  private static void create(Path file, Path folder) throws IOException {
    PrivateFiles.createDirectories(folder);
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    Path draft = folder.resolve("seal.key." + ProcessHandle.current().pid());
    PrivateFiles.replace(draft, out -> out.write((Sha256.spell(key) + "\n").getBytes(US_ASCII)));
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      // That run's key is the user's key.
    } finally {
      Files.delete(draft);
    }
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
