package dev.docket.ledger.receipt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * A receipt that appears to be laid out as we write it: the rows first, one to a line, and then all
 * the rest. That lets the rest be read first, and the rows be parsed a block ahead on another
 * thread. The appearance proves nothing until every block has parsed as rows.
 */
final class OwnLayout {
  static final String START_OF_ROWS = "{\n  \"appendix\": {\n    \"usage\": [";

  /** No string can hold this, since strings have their line feeds escaped. */
  static final String END_OF_ROWS = "\n    ],\n    \"proof_included\": ";

  private static final int BLOCK_BYTES = 64 << 10;

  /** A block is parsed as deep as its rows stand in the receipt. */
  private static final int DEPTH = 3;

  private final HeldFile file;
  private final String rest;
  private final long endOfRows;
  private boolean confirmed;

  private OwnLayout(HeldFile file, String rest, long endOfRows) {
    this.file = file;
    this.rest = rest;
    this.endOfRows = endOfRows;
  }

  /** Null unless the file starts as ours do, and its rows end within so many bytes of its end. */
  static @Nullable OwnLayout of(HeldFile file, int mostBytes) throws IOException {
    if (!new String(file.read(0, START_OF_ROWS.length()), ISO_8859_1).equals(START_OF_ROWS)) {
      return null;
    }
    long size = file.size();
    long from = Math.max(START_OF_ROWS.length(), size - mostBytes);
    String tail = new String(file.read(from, (int) Math.max(0, size - from)), ISO_8859_1);
    int at = tail.indexOf(END_OF_ROWS);
    return at < 0 ? null : new OwnLayout(file, tail.substring(at), from + at);
  }

  /** The document with no rows in its list. */
  byte[] withoutRows() {
    return (START_OF_ROWS + rest).getBytes(ISO_8859_1);
  }

  /** Whether a cursor has found nothing but rows between their start and their apparent end. */
  boolean isConfirmed() {
    return confirmed;
  }

  ReceiptFile.Rows rows() {
    return new Blocks();
  }

  private final class Blocks implements ReceiptFile.Rows {
    private long position = START_OF_ROWS.length();
    private Iterator<Json> block = Collections.emptyIterator();
    private @Nullable ForkJoinTask<List<Json>> ahead = ForkJoinTask.adapt(this::parse).fork();

    @Override
    public @Nullable Json next() {
      if (!block.hasNext() && ahead != null) {
        block = ahead.join().iterator();
        ahead = position <= endOfRows ? ForkJoinTask.adapt(this::parse).fork() : null;
        confirmed |= ahead == null;
      }
      return block.hasNext() ? block.next() : null;
    }

    /** The rows up to the last comma in the block that ends a line, or up to their end. */
    private List<Json> parse() throws IOException {
      int length = (int) Math.min(BLOCK_BYTES, endOfRows - position);
      byte[] bytes = file.read(position - DEPTH, length + 2 * DEPTH);
      int end = DEPTH + length;
      if (bytes.length < end + DEPTH) {
        throw notRows();
      } else if (position + length < endOfRows) {
        while (end > DEPTH && !(bytes[end] == ',' && bytes[end + 1] == '\n')) {
          end--;
        }
      }
      position += end - DEPTH + 1;
      Arrays.fill(bytes, 0, DEPTH, (byte) '[');
      Arrays.fill(bytes, end, end + DEPTH, (byte) ']');
      List<Json> rows = JsonReader.parse(bytes, 0, end + DEPTH).items();
      for (int level = 1; level < DEPTH; level++) {
        rows = rows.size() == 1 ? rows.get(0).items() : List.of();
      }
      if (rows.isEmpty()) {
        throw notRows();
      }
      return rows;
    }

    @Override
    public void close() {
      if (ahead != null) {
        ahead.quietlyJoin();
      }
    }
  }

  private static MalformedJsonException notRows() {
    return new MalformedJsonException("its rows are not one to a line");
  }
}
