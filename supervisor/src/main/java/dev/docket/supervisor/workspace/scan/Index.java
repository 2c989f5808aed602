package dev.docket.supervisor.workspace.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * A tree's last reading, kept between runs so that unchanged files are not read again. It is only a
 * cache.
 */
public final class Index {
  public static final String FOLDER = "index";

  private static final int VERSION = 1;
  private static final int WORTHWHILE_PATHS = 500;
  private static final long WORTHWHILE_BYTES = 16 << 20;

  private final Path file;

  public Index(DocketDirectory user, Path root) {
    this.file = user.root().resolve(FOLDER).resolve(Sha256.hex(Names.spell(root).getBytes(UTF_8)));
  }

  /** Counts the readings that are older than an age, and removes them if asked to. */
  public static int sweep(DocketDirectory user, Duration age, boolean apply) throws IOException {
    long before = Instant.now().minus(age).toEpochMilli();
    List<Path> stale =
        DocketDirectory.list(user.root().resolve(FOLDER), "").stream()
            .filter(file -> file.getFileName().toString().matches("[0-9a-f]{64}"))
            .filter(file -> file.toFile().lastModified() <= before)
            .toList();
    if (apply) {
      for (Path file : stale) {
        Files.deleteIfExists(file);
      }
    }
    return stale.size();
  }

  /** The reading; an empty one if it is missing or damaged. */
  public Tree load() {
    try {
      if (!Files.isRegularFile(file)) {
        return Tree.EMPTY;
      }
      ByteBuffer in = ByteBuffer.wrap(Files.readAllBytes(file));
      int body = in.limit() - Long.BYTES;
      if (body < Integer.BYTES
          || in.getLong(body) != checksum(in.array(), body)
          || in.getInt() != VERSION) {
        return Tree.EMPTY;
      }
      long startedAt = in.getLong();
      Map<String, Node> nodes = new HashMap<>(body / 64);
      while (in.position() < body) {
        nodes.put(
            text(in),
            new Node(
                Node.Type.FILE,
                in.getInt(),
                in.getLong(),
                text(in),
                new Node.Stamp(in.getLong(), in.getLong(), in.getLong())));
      }
      return new Tree(nodes, Map.of(), startedAt, false, 0);
    } catch (IOException | BufferUnderflowException | IndexOutOfBoundsException e) {
      return Tree.EMPTY;
    }
  }

  /** Keeps a reading if the tree is large, and has files that the kept one cannot vouch for. */
  public void update(Tree tree) {
    if (tree.filesRead() == 0
        || (tree.nodes().size() < WORTHWHILE_PATHS && tree.bytes() < WORTHWHILE_BYTES)) {
      return;
    }
    List<Map.Entry<String, Node>> files =
        tree.nodes().entrySet().stream()
            .filter(
                entry ->
                    entry.getValue().type() == Node.Type.FILE
                        && !entry.getValue().sha256().isEmpty())
            .toList();

    try {
      PrivateFiles.createDirectories(requireNonNull(file.getParent()));
      PrivateFiles.replace(file, out -> write(tree.startedAt(), files, out));
    } catch (IOException e) {
      // The next run reads the files again.
    }
  }

  private static void write(long startedAt, List<Map.Entry<String, Node>> files, OutputStream sink)
      throws IOException {
    CheckedOutputStream checked = new CheckedOutputStream(sink, new CRC32());
    DataOutputStream out = new DataOutputStream(checked);
    out.writeInt(VERSION);
    out.writeLong(startedAt);
    for (Map.Entry<String, Node> entry : files) {
      Node node = entry.getValue();
      byte[] path = entry.getKey().getBytes(UTF_8);
      byte[] digest = node.sha256().getBytes(UTF_8);
      out.write(
          ByteBuffer.allocate(path.length + digest.length + 3 * Integer.BYTES + 4 * Long.BYTES)
              .putInt(path.length)
              .put(path)
              .putInt(node.mode())
              .putLong(node.size())
              .putInt(digest.length)
              .put(digest)
              .putLong(node.stamp().inode())
              .putLong(node.stamp().modified())
              .putLong(node.stamp().changed())
              .array());
    }
    out.writeLong(checked.getChecksum().getValue());
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer wraps a whole array.
  private static String text(ByteBuffer in) {
    int length = in.getInt();
    String text = new String(in.array(), in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }
}
