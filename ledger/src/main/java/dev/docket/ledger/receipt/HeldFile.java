package dev.docket.ledger.receipt;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;

/**
 * A file that is opened once and read as often as needed. Every reading is of that same file, even
 * if another takes its name meanwhile, as each new latest receipt does.
 */
public final class HeldFile implements Closeable {
  private final Path path;
  private final FileChannel channel;

  private HeldFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  public static HeldFile open(Path path) throws IOException {
    if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    return new HeldFile(path, FileChannel.open(path));
  }

  public Path path() {
    return path;
  }

  public long size() throws IOException {
    return channel.size();
  }

  /** So many bytes from a position, or fewer at the file's end. */
  byte[] read(long position, int count) throws IOException {
    byte[] bytes = new byte[count];
    int read = stream(position).readNBytes(bytes, 0, count);
    return read == count ? bytes : Arrays.copyOf(bytes, read);
  }

  /** The whole file. Closing the stream leaves the file open. */
  public InputStream stream() {
    return stream(0);
  }

  private InputStream stream(long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = channel.read(ByteBuffer.wrap(bytes, offset, length), position);
        position += Math.max(read, 0);
        return read;
      }
    };
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
