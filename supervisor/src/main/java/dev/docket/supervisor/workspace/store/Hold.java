package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.supervisor.workspace.scan.Names;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The store's own note of a snapshot or a restore: a line of JSON, and then the digests that {@code
 * docket gc} must spare. It is locked while in use. No document can say where its tree is; this
 * does.
 */
public final class Hold implements Closeable {
  static final String SUFFIX = ".hold";
  static final String LOCK = "holds";

  private final Store store;
  private final String id = UUID.randomUUID().toString();
  private final FileChannel file;

  /**
   * Starts a hold.
   *
   * @param kind {@code snapshot} or {@code restore}
   */
  @SuppressWarnings("try") // The lock is only held.
  public Hold(Store store, String kind, Path root) throws IOException {
    this.store = store;
    try (FileChannel lock = store.lock(LOCK)) {
      PrivateFiles.createDirectories(store.holds());
      file = PrivateFiles.open(store.holds().resolve(id + SUFFIX), StandardOpenOption.CREATE_NEW);
      file.lock();
      append(JsonText.compact(Json.object().put("kind", kind).put("root", Names.spell(root))));
    }
  }

  public String id() {
    return id;
  }

  public Store store() {
    return store;
  }

  /** Protects blobs, whether or not they are stored yet. */
  @SuppressWarnings("try") // The lock is only held.
  public void add(Collection<String> digests) throws IOException {
    try (FileChannel lock = store.lock(LOCK)) {
      append(String.join("\n", digests));
    }
  }

  /** Stores and protects some bytes, and gives their digest. */
  public String keep(byte[] bytes) throws IOException {
    String sha256 = Sha256.hex(bytes);
    add(List.of(sha256));
    store.put(sha256, new ByteArrayInputStream(bytes), false);
    return sha256;
  }

  private void append(String lines) throws IOException {
    Channels.newOutputStream(file).write((lines + "\n").getBytes(UTF_8));
  }

  /** The tree that a hold was made for; null if the store has no such hold. */
  public static @Nullable Path rootOf(Store store, String id) throws IOException {
    if (!id.matches("[0-9a-f-]{36}") || !Files.isRegularFile(store.holds().resolve(id + SUFFIX))) {
      return null;
    }
    String root = header(store.holds().resolve(id + SUFFIX)).get("root").text();
    return root == null ? null : Names.path(root);
  }

  static Json header(Path hold) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(hold, ISO_8859_1)) {
      return JsonReader.parse(requireNonNullElse(lines.readLine(), "").getBytes(ISO_8859_1));
    } catch (MalformedJsonException e) {
      return Json.ABSENT;
    }
  }

  /** Whether a live process has a file locked. */
  static boolean isLocked(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }

  /** Ends a hold that nothing will refer to. */
  public void abandon() throws IOException {
    Files.deleteIfExists(store.holds().resolve(id + SUFFIX));
    close();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
