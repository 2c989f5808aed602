package dev.docket.gateway.mcp.rpc;

import dev.docket.ledger.json.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the stdio transport: as many whole lines as have arrived, in bounded memory. */
public final class LineReader {
  public static final int MOST_BYTES = 60 << 20;
  public static final String TOO_LARGE = "it is larger than 60 MiB";
  private static final int USUAL_BYTES = 64 << 10;

  private final InputStream in;
  private byte[] buffer = new byte[USUAL_BYTES];
  private int filled;

  public LineReader(InputStream in) {
    this.in = in;
  }

  /**
   * One or more lines with their line feeds; empty for a line that was too long; null at the end.
   */
  public byte @Nullable [] next() throws IOException {
    while (filled < MOST_BYTES) {
      if (filled == buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(filled * 2, MOST_BYTES));
      }
      int before = filled;
      int read = in.read(buffer, filled, Math.min(buffer.length - filled, USUAL_BYTES));
      if (read < 0 && filled == 0) {
        return null;
      } else if (read < 0) {
        buffer[filled++] = '\n';
      } else {
        filled += read;
      }
      for (int end = filled; end > before; end--) {
        if (buffer[end - 1] == '\n') {
          return take(end);
        }
      }
    }
    filled = 0;
    int skipped = in.read();
    while (skipped >= 0 && skipped != '\n') {
      skipped = in.read();
    }
    return take(0);
  }

  private byte[] take(int end) {
    byte[] lines = Arrays.copyOf(buffer, end);
    byte[] next = buffer.length > 32 * USUAL_BYTES ? new byte[USUAL_BYTES] : buffer;
    filled -= end;
    System.arraycopy(buffer, end, next, 0, filled);
    buffer = next;
    return lines;
  }

  /** The lines of a text, without their line feeds. */
  public static List<byte[]> split(byte[] lines) {
    List<byte[]> each = new ArrayList<>(1);
    for (int start = 0, end; start < lines.length; start = end + 1) {
      end = Bytes.indexOf(lines, '\n', start, lines.length);
      each.add(Arrays.copyOfRange(lines, start, end));
    }
    return each;
  }

  public static boolean isBlank(byte[] line) {
    for (byte each : line) {
      if (each != ' ' && each != '\t' && each != '\r') {
        return false;
      }
    }
    return true;
  }

  /** Python and Java end a line at a lone carriage return too, and so would read other messages. */
  public static boolean hasInnerBreak(byte[] line) {
    return Bytes.indexOf(line, '\r', 0, line.length) < line.length - 1;
  }

  /** Valid JSON as one line with its line feed. Its own line breaks can only be white space. */
  public static byte[] asLine(byte[] json) {
    byte[] line = Arrays.copyOf(json, json.length + 1);
    for (char lineBreak : new char[] {'\n', '\r'}) {
      for (int at = 0; (at = Bytes.indexOf(line, lineBreak, at, json.length)) < json.length; ) {
        line[at] = ' ';
      }
    }
    line[json.length] = '\n';
    return line;
  }
}
