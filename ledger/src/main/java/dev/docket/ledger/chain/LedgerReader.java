package dev.docket.ledger.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.merkle.MerkleTree;
import dev.docket.ledger.text.Printable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a ledger once, in bounded memory, recomputing its chain, tree and digest on the way. In a
 * long ledger, other threads parse and hash a few blocks ahead.
 */
public final class LedgerReader {
  public static final int MAX_LINE_BYTES = 16 << 20;

  private static final int BLOCK_BYTES = 64 << 10;
  private static final int BLOCKS_AHEAD = 4;

  private final Consumer<Entry> sink;
  private final MerkleTree tree = new MerkleTree(LedgerFacts.PROVABLE_EVENTS);
  private final Queue<ForkJoinTask<Block>> ahead = new ArrayDeque<>();
  private long lines;
  private long events;
  private String head = Link.GENESIS;
  private LedgerFacts.@Nullable Break broken;
  private long firstWithStrayMember = -1;

  private LedgerReader(Consumer<Entry> sink) {
    this.sink = sink;
  }

  public static LedgerFacts read(Path file, Consumer<Entry> sink) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, sink);
    }
  }

  /**
   * Gives each event to the sink, in order and on the calling thread, also past a break in the
   * chain.
   *
   * @throws MalformedJsonException if a line is not an event at all
   */
  public static LedgerFacts read(InputStream in, Consumer<Entry> sink) throws IOException {
    return read(in, Long.MAX_VALUE, sink);
  }

  /** The same, for only so many bytes of a stream. */
  @CanIgnoreReturnValue
  public static LedgerFacts read(InputStream in, long limit, Consumer<Entry> sink)
      throws IOException {
    return new LedgerReader(sink).readAll(in, limit);
  }

  /** The first line of a ledger, which says whose it is. */
  public static Json firstEvent(Path ledger) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(ledger, ISO_8859_1)) {
      return JsonReader.parse(requireNonNullElse(lines.readLine(), "").getBytes(ISO_8859_1));
    }
  }

  private LedgerFacts readAll(InputStream in, long limit) throws IOException {
    long left = limit;
    MessageDigest file = Sha256.newDigest();
    byte[] buffer = new byte[BLOCK_BYTES];
    int filled = 0;
    while (true) {
      int read = in.readNBytes(buffer, filled, (int) Math.min(left, buffer.length - filled));
      left -= read;
      file.update(buffer, filled, read);
      filled += read;
      if (filled < buffer.length) {
        break;
      }
      int whole = filled;
      while (whole > 0 && buffer[whole - 1] != '\n') {
        whole--;
      }
      filled -= whole;
      if (filled > MAX_LINE_BYTES) {
        catchUp(0);
        throw new MalformedJsonException(
            "line " + (lines + 1) + " of the ledger is longer than 16 MiB");
      }
      submit(buffer, whole);
      buffer =
          Arrays.copyOfRange(
              buffer,
              whole,
              whole + Math.min(Math.max(BLOCK_BYTES, 2 * filled), MAX_LINE_BYTES + 1));
    }
    catchUp(0);
    take(new Block(buffer, filled));
    return new LedgerFacts(
        events,
        events == 0 ? null : head,
        tree,
        Sha256.spell(file.digest()),
        broken,
        firstWithStrayMember);
  }

  /**
   * A block with a very long line can take much memory once parsed, so it is the only one in hand.
   */
  private void submit(byte[] bytes, int length) {
    ahead.add(ForkJoinTask.adapt(() -> new Block(bytes, length)).fork());
    catchUp(length > 2 * BLOCK_BYTES ? 0 : BLOCKS_AHEAD);
  }

  private void catchUp(int behind) {
    while (ahead.size() > behind) {
      take(ahead.remove().join());
    }
  }

  private void take(Block block) {
    block.events.forEach(this::accept);
    lines += block.lines;
    if (block.malformed != null) {
      throw new MalformedJsonException(
          "line "
              + lines
              + " of the ledger (event #"
              + events
              + ") is not an event: "
              + block.malformed);
    }
  }

  private void accept(Block.Line line) {
    JsonObject event = line.json();
    if (line.unhashable() != null) {
      fail(line.unhashable());
    } else if (line.seq() == null || line.seq() != events) {
      fail(
          "its seq is "
              + Printable.shorten(JsonText.compact(event.get("seq")), 40)
              + ", so events were removed, added or reordered");
    } else if (!event.get("prev").is(head)) {
      fail("its prev is not the hash of the event before it");
    } else if (!event.get("hash").is(line.hex())) {
      fail("its content does not match its hash, so it was changed after it was written");
    }
    if (firstWithStrayMember < 0 && event.size() > (event.get("data").exists() ? 6 : 5)) {
      firstWithStrayMember = events;
    }
    tree.add(line.hash());
    head = line.hex();
    sink.accept(
        new Entry(
            events++,
            event.get("ts").textOr(""),
            event.get("type").textOr(""),
            line.data(),
            line.hex()));
  }

  private void fail(String reason) {
    if (broken == null) {
      broken = new LedgerFacts.Break(events, reason);
    }
  }
}
