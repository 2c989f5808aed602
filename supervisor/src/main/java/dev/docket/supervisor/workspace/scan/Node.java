package dev.docket.supervisor.workspace.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands at one path. A link's content is the text of its target.
 *
 * @param sha256 empty if it has no content, or that was not read
 */
public record Node(Type type, int mode, long size, String sha256, Stamp stamp) {
  public static final int SET_ID = 06000;
  public static final int SET_GROUP_ID = 02000;

  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(1 << 16));

  /** Special stands for pipes, sockets and devices, which are never opened. */
  public enum Type {
    FILE,
    SYMLINK,
    DIRECTORY,
    SPECIAL;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What any write disturbs. A program can set the time of modification, but not that of change.
   */
  public record Stamp(long inode, long modified, long changed) {
    static final Stamp UNKNOWN = new Stamp(0, 0, 0);

    /**
     * A record's own {@code equals} is slow until the JVM has warmed up, and a scan is over by
     * then.
     */
    boolean isSame(Stamp other) {
      return inode == other.inode && modified == other.modified && changed == other.changed;
    }
  }

  /** What is at a path, unread and with no link followed; null if nothing is. */
  public static @Nullable Node at(Path path) throws IOException {
    Map<String, Object> stat;
    try {
      stat =
          Files.readAttributes(
              path, "unix:mode,size,ino,lastModifiedTime,ctime", LinkOption.NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
    int mode = (Integer) requireNonNull(stat.get("mode"));
    Stamp stamp =
        new Stamp(
            (Long) requireNonNull(stat.get("ino")),
            nanos(stat.get("lastModifiedTime")),
            nanos(stat.get("ctime")));
    long size = (Long) requireNonNull(stat.get("size"));
    return switch (mode & 0170000) {
      case 0100000 -> new Node(Type.FILE, mode & 07777, size, "", stamp);
      case 0120000 -> new Node(Type.SYMLINK, 0777, size, "", stamp);
      // A directory inherits its set-group-id bit, so that is not its own state.
      case 0040000 -> new Node(Type.DIRECTORY, mode & 07777 & ~SET_GROUP_ID, 0, "", stamp);
      default -> new Node(Type.SPECIAL, mode & 07777, 0, "", stamp);
    };
  }

  private static long nanos(@Nullable Object time) {
    return ((FileTime) requireNonNull(time)).to(TimeUnit.NANOSECONDS);
  }

  /** The content of the file or link at a path. */
  public ReadableByteChannel open(Path path) throws IOException {
    return type == Type.SYMLINK
        ? Channels.newChannel(
            new ByteArrayInputStream(Names.spell(Files.readSymbolicLink(path)).getBytes(UTF_8)))
        : FileChannel.open(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
  }

  /** This node with its digest. A growing file is read up to the size that it had. */
  public Node read(Path path, Runnable heartbeat) throws IOException {
    if (!hasContent()) {
      return this;
    }
    MessageDigest digest = Sha256.newDigest();
    ByteBuffer buffer = BUFFER.get();
    long limit = type == Type.FILE ? size : Long.MAX_VALUE;
    long total = 0;
    try (ReadableByteChannel in = open(path)) {
      while (total < limit
          && in.read(buffer.clear().limit((int) Math.min(buffer.capacity(), limit - total))) >= 0) {
        total += buffer.position();
        digest.update(buffer.flip());
        heartbeat.run();
      }
    }
    return new Node(type, mode, total, Sha256.spell(digest.digest()), stamp);
  }

  public boolean isDirectory() {
    return type == Type.DIRECTORY;
  }

  public boolean hasContent() {
    return type == Type.FILE || type == Type.SYMLINK;
  }

  /** Whether two states are equal. Content that was not read is judged by its stamp. */
  public static boolean same(@Nullable Node a, @Nullable Node b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.type == b.type
        && a.mode == b.mode
        && a.size == b.size
        && (!a.hasContent()
            || ((a.sha256.isEmpty() || b.sha256.isEmpty())
                ? a.stamp.equals(b.stamp)
                : a.sha256.equals(b.sha256)));
  }

  public JsonObject toJson() {
    return Json.object()
        .put("kind", type.word())
        .put("mode", Integer.toOctalString(010000 | mode).substring(1))
        .put("sha256", sha256.isEmpty() ? null : sha256)
        .put("size", size);
  }

  /** The node that a document describes, or null for none. One that makes no sense is special. */
  public static @Nullable Node from(Json json) {
    if (json.isNothing()) {
      return null;
    }
    String mode = json.get("mode").textOr("");
    boolean sound = mode.matches("[0-7]{4}");
    Type type =
        Stream.of(Type.values())
            .filter(each -> sound && json.get("kind").is(each.word()))
            .findAny()
            .orElse(Type.SPECIAL);
    return new Node(
        type,
        sound ? Integer.parseInt(mode, 8) : 0,
        json.get("size").longOr(0),
        json.get("sha256").textOr(""),
        Stamp.UNKNOWN);
  }
}
