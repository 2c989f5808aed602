package dev.docket.supervisor.workspace.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The private, content-addressed store. Each blob is checked against its name whenever it is used.
 */
public record Store(Path root) {
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

  public static Store of(DocketDirectory user) {
    return new Store(user.root().resolve("store"));
  }

  Path objects() {
    return root.resolve("objects");
  }

  Path holds() {
    return root.resolve("holds");
  }

  private Path blob(String sha256) throws IOException {
    if (!DIGEST.matcher(sha256).matches()) {
      throw new IOException("its digest names no blob in the store");
    }
    return objects().resolve(sha256.substring(0, 2)).resolve(sha256);
  }

  /** Waits for one of the store's locks, which lasts until it is closed. */
  public FileChannel lock(String name) throws IOException {
    PrivateFiles.createDirectories(root);
    FileChannel channel =
        PrivateFiles.open(root.resolve(name + ".lock"), StandardOpenOption.CREATE);
    channel.lock();
    return channel;
  }

  /** Whether there is a blob of this name, whatever its state. */
  public boolean lists(String sha256) throws IOException {
    return blob(sha256).toFile().isFile();
  }

  /** Copies a blob out, and fails afterwards if it was damaged. */
  public void copy(String sha256, OutputStream out) throws IOException {
    Path blob = blob(sha256);
    if (!Files.isRegularFile(blob, LinkOption.NOFOLLOW_LINKS)) {
      throw new IOException("its copy is missing from the store");
    }
    try (InputStream in = Files.newInputStream(blob, LinkOption.NOFOLLOW_LINKS)) {
      if (!transfer(in, out).equals(sha256)) {
        throw new IOException("its copy in the store is damaged");
      }
    }
  }

  public byte[] read(String sha256) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copy(sha256, bytes);
    return bytes.toByteArray();
  }

  /** What is wrong with a blob; null if it is whole. */
  public @Nullable String fault(String sha256) {
    try {
      copy(sha256, OutputStream.nullOutputStream());
      return null;
    } catch (IOException e) {
      return BadInputException.cause(e);
    }
  }

  /**
   * Makes sure that a whole blob holds some content, which a {@link Hold} must name first.
   *
   * @param durable whether to wait for the disk, as one must before the original is destroyed
   * @return false if the content does not have that digest
   */
  @CanIgnoreReturnValue
  public boolean put(String sha256, InputStream content, boolean durable) throws IOException {
    Path blob = blob(sha256);
    boolean whole = lists(sha256) && fault(sha256) == null;
    if (!whole) {
      PrivateFiles.createDirectories(requireNonNull(blob.getParent()));
      Path draft =
          blob.resolveSibling("." + Long.toHexString(ThreadLocalRandom.current().nextLong()));
      try (FileChannel out = PrivateFiles.open(draft, StandardOpenOption.CREATE_NEW)) {
        if (transfer(content, Channels.newOutputStream(out)).equals(sha256)) {
          Files.move(draft, blob, StandardCopyOption.ATOMIC_MOVE);
          whole = true;
        }
      } finally {
        if (!whole) {
          Files.deleteIfExists(draft);
        }
      }
    }
    if (whole && durable) {
      try (FileChannel channel = FileChannel.open(blob)) {
        channel.force(true);
      }
    }
    return whole;
  }

  private static String transfer(InputStream in, OutputStream out) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    new DigestInputStream(in, digest).transferTo(out);
    return Sha256.spell(digest.digest());
  }
}
