package dev.docket.ledger.chain;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A locked ledger file and its shadow: a nameless copy that only this process has open. The agent
 * can reach the file, so whatever happens to it is undone from the shadow.
 */
public final class LedgerFile implements Closeable {
  /** Far past the content, since on some systems a lock keeps readers out. */
  private static final long LOCK_OFFSET = Long.MAX_VALUE - 1;

  private static final int BLOCK = 1 << 16;

  private final Path path;
  private final Home home;
  private final FileChannel shadow;
  private final ByteBuffer staging = ByteBuffer.allocateDirect(BLOCK);
  private volatile FileChannel visible;
  private @Nullable Object identity;
  private volatile long size;
  private volatile long synced;
  private boolean torn;

  /** Makes the directory in which the ledger lives. */
  @FunctionalInterface
  public interface Home {
    void prepare() throws IOException;
  }

  enum Damage {
    NONE,
    DELETED,
    ALTERED
  }

  private LedgerFile(Path path, Home home, FileChannel visible) throws IOException {
    this.path = path;
    this.home = home;
    this.visible = visible;
    this.identity = attributes().fileKey();
    this.shadow =
        PrivateFiles.open(
            sibling(".shadow-" + ProcessHandle.current().pid()),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.DELETE_ON_CLOSE);
    this.size = visible.size();
    copy(visible, shadow);
  }

  static LedgerFile create(Path path, Home home) throws IOException {
    home.prepare();
    FileChannel channel = PrivateFiles.open(path, StandardOpenOption.CREATE_NEW);
    channel.lock(LOCK_OFFSET, 1, false);
    return new LedgerFile(path, home, channel);
  }

  /** Takes over an existing ledger, or gives null if its writer is still alive. */
  public static @Nullable LedgerFile takeOver(Path path) throws IOException {
    FileChannel channel = PrivateFiles.open(path);
    if (channel.tryLock(LOCK_OFFSET, 1, false) == null) {
      channel.close();
      return null;
    }
    return new LedgerFile(path, () -> {}, channel);
  }

  /** Whether another process is writing this ledger. */
  public static boolean isLive(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      return channel.tryLock(LOCK_OFFSET, 1, true) == null;
    }
  }

  /**
   * Its content up to the last line feed, which needs no closing. Opening the path again would,
   * once closed, release this process's lock.
   */
  public InputStream wholeLines() throws IOException {
    return Channels.newInputStream(shadow.truncate(endOfLastLine()).position(0));
  }

  private long endOfLastLine() throws IOException {
    return endOfLastLine(visible, size);
  }

  /** Where the whole lines among a file's first bytes end. */
  public static long endOfLastLine(FileChannel file, long length) throws IOException {
    long end = length;
    while (end > 0 && !block(file, end - 1, end).equals(ByteBuffer.wrap(new byte[] {'\n'}))) {
      end--;
    }
    return end;
  }

  /** Moves a last line that lacks its line feed to a file of its own, which it returns. */
  public @Nullable Path setAsideTornLine() throws IOException {
    long end = endOfLastLine();
    if (end == size) {
      return null;
    }
    Path aside = unusedSibling(".torn");
    try (FileChannel out = PrivateFiles.open(aside, StandardOpenOption.CREATE_NEW)) {
      out.transferFrom(visible.position(end), 0, size - end);
      out.force(true);
    }
    size = end;
    visible.truncate(end);
    shadow.truncate(end);
    return aside;
  }

  /** A copy of it in another place, for when this one takes no more. */
  LedgerFile copyTo(Path other, Home otherHome) throws IOException {
    otherHome.prepare();
    FileChannel fresh = PrivateFiles.open(other, StandardOpenOption.CREATE_NEW);
    try {
      copy(shadow, fresh);
      LedgerFile moved = new LedgerFile(other, otherHome, fresh);
      fresh.lock(LOCK_OFFSET, 1, false);
      return moved;
    } catch (IOException e) {
      fresh.close();
      Files.delete(other);
      throw e;
    }
  }

  /** Closes it and removes it, once a copy elsewhere has taken its place or has failed to. */
  void discard() throws IOException {
    close();
    Files.deleteIfExists(path);
  }

  long size() {
    return size;
  }

  /** Writes at a fixed offset, so an attempt that failed half-way is overwritten by the next. */
  void append(byte[] bytes, int length) throws IOException {
    long start = size;
    torn = true;
    for (int done = 0; done < length; done += BLOCK) {
      staging.clear().put(bytes, done, Math.min(BLOCK, length - done)).flip();
      write(shadow, start + done);
      write(visible, start + done);
    }
    torn = false;
    size = start + length;
  }

  private void write(FileChannel channel, long offset) throws IOException {
    staging.rewind();
    while (staging.hasRemaining()) {
      channel.write(staging, offset + staging.position());
    }
  }

  void sync() throws IOException {
    long written = size;
    if (synced != written) {
      visible.force(false);
      synced = written;
    }
  }

  /** Puts the true ledger back if the file is gone or is not what was written. */
  Damage repair(boolean everyByte) throws IOException {
    Damage damage = assess(everyByte);
    if (damage != Damage.NONE) {
      home.prepare();
      Path draft = sibling(".restoring");
      Files.deleteIfExists(draft);
      FileChannel fresh = PrivateFiles.open(draft, StandardOpenOption.CREATE_NEW);
      try {
        fresh.lock(LOCK_OFFSET, 1, false);
        copy(shadow, fresh);
        fresh.force(false);
        if (damage == Damage.ALTERED) {
          Files.move(path, unusedSibling(".altered"));
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        identity = attributes().fileKey();
      } catch (IOException e) {
        fresh.close();
        throw e;
      }
      FileChannel stale = visible;
      visible = fresh;
      stale.close();
    }
    return damage;
  }

  private Damage assess(boolean everyByte) throws IOException {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return Damage.DELETED;
    }
    BasicFileAttributes found = attributes();
    if (!Objects.equals(found.fileKey(), identity) || (found.size() != size && !torn)) {
      return Damage.ALTERED;
    }
    for (long at = 0; everyByte && at < size; at += BLOCK) {
      long end = Math.min(at + BLOCK, size);
      if (!block(visible, at, end).equals(block(shadow, at, end))) {
        return Damage.ALTERED;
      }
    }
    return Damage.NONE;
  }

  private static ByteBuffer block(FileChannel channel, long from, long to) throws IOException {
    ByteBuffer block = ByteBuffer.allocate((int) (to - from));
    int read = 0;
    while (block.hasRemaining() && read >= 0) {
      read = channel.read(block, from + block.position());
    }
    return block.flip();
  }

  private void copy(FileChannel from, FileChannel to) throws IOException {
    for (long done = 0; done < size; ) {
      long moved = from.transferTo(done, size - done, to);
      if (moved == 0) {
        throw new EOFException("the ledger shrank while it was being copied");
      }
      done += moved;
    }
  }

  private BasicFileAttributes attributes() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  private Path sibling(String suffix) {
    return path.resolveSibling(path.getFileName() + suffix);
  }

  private Path unusedSibling(String suffix) {
    Path candidate = sibling(suffix);
    for (int n = 2; Files.exists(candidate, LinkOption.NOFOLLOW_LINKS); n++) {
      candidate = sibling(suffix + "-" + n);
    }
    return candidate;
  }

  @Override
  public void close() throws IOException {
    try (shadow) {
      visible.close();
    }
  }
}
