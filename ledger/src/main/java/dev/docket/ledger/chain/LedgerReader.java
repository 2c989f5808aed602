package dev.docket.ledger.chain;

import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.merkle.MerkleTree;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a ledger once, in bounded memory, recomputing its chain, tree and digest on the way. */
public final class LedgerReader {
  public static final int MAX_LINE_BYTES = 16 << 20;

  private final Consumer<Entry> sink;
  private final Link link = new Link();
  private final MerkleTree tree = new MerkleTree(LedgerFacts.PROVABLE_EVENTS);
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
   * Gives each event to the sink, in order, also past a break in the chain.
   *
   * @throws MalformedJsonException if a line is not an event at all
   */
  public static LedgerFacts read(InputStream in, Consumer<Entry> sink) throws IOException {
    return new LedgerReader(sink).readAll(in);
  }

  private LedgerFacts readAll(InputStream in) throws IOException {
    MessageDigest file = Sha256.newDigest();
    byte[] buffer = new byte[1 << 16];
    int filled = 0;
    for (int read; (read = in.read(buffer, filled, buffer.length - filled)) >= 0; ) {
      file.update(buffer, filled, read);
      int start = 0;
      for (int i = filled; i < filled + read; i++) {
        if (buffer[i] == '\n') {
          line(buffer, start, i);
          start = i + 1;
        }
      }
      filled += read - start;
      if (filled > MAX_LINE_BYTES) {
        throw new MalformedJsonException(
            "line " + (lines + 1) + " of the ledger is longer than 16 MiB");
      }
      System.arraycopy(buffer, start, buffer, 0, filled);
      if (filled == buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(filled * 2, MAX_LINE_BYTES + 1));
      }
    }
    line(buffer, 0, filled);
    return new LedgerFacts(
        events,
        events == 0 ? null : head,
        tree,
        Sha256.spell(file.digest()),
        broken,
        firstWithStrayMember);
  }

  private void line(byte[] buffer, int from, int to) {
    lines++;
    int start = from;
    while (start < to && (buffer[start] == ' ' || buffer[start] == '\t' || buffer[start] == '\r')) {
      start++;
    }
    if (start < to) {
      accept(parse(buffer, start, to));
    }
  }

  private JsonObject parse(byte[] buffer, int from, int to) {
    try {
      if (!(JsonReader.parse(buffer, from, to - from) instanceof JsonObject event)) {
        throw new MalformedJsonException("it is not an object");
      }
      for (String member : List.of("seq", "ts", "type", "prev")) {
        if (!event.get(member).exists()) {
          throw new MalformedJsonException("it has no " + member);
        }
      }
      return event;
    } catch (MalformedJsonException e) {
      throw new MalformedJsonException(
          "line "
              + lines
              + " of the ledger (event #"
              + events
              + ") is not an event: "
              + e.reason());
    }
  }

  private void accept(JsonObject event) {
    Json data = event.get("data").isTruthy() ? event.get("data") : Json.object();
    Long seq = Integers.loose(event.get("seq"));
    byte[] hash;
    try {
      hash =
          link.hash(
              Json.ofNullable(seq), event.get("ts"), event.get("type"), data, event.get("prev"));
    } catch (MalformedJsonException e) {
      fail(e.reason());
      hash = new byte[32];
    }
    String recomputed = Sha256.spell(hash);
    if (seq == null || seq != events) {
      fail(
          "its seq is "
              + Printable.shorten(JsonText.compact(event.get("seq")), 40)
              + ", so events were removed, added or reordered");
    } else if (!event.get("prev").is(head)) {
      fail("its prev is not the hash of the event before it");
    } else if (!event.get("hash").is(recomputed)) {
      fail("its content does not match its hash, so it was changed after it was written");
    }
    if (firstWithStrayMember < 0 && event.size() > (event.get("data").exists() ? 6 : 5)) {
      firstWithStrayMember = events;
    }
    tree.add(hash);
    head = recomputed;
    sink.accept(
        new Entry(
            events++, event.get("ts").textOr(""), event.get("type").textOr(""), data, recomputed));
  }

  private void fail(String reason) {
    if (broken == null) {
      broken = new LedgerFacts.Break(events, reason);
    }
  }
}
