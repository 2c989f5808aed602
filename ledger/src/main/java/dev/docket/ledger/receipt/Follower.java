package dev.docket.ledger.receipt;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.merkle.MerkleTree;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows a ledger that is still being written, through the same fold as its receipt. Nothing is
 * verified.
 */
public final class Follower {
  private Path ledger;
  private ReceiptFold fold = new ReceiptFold(row -> {});
  private long offset;
  private long events;
  private boolean continues;
  private final Set<Path> followed = new HashSet<>();

  public Follower(Path ledger) {
    this.ledger = ledger;
  }

  /** Reads the whole lines that are new, and gives the receipt's facts as they now stand. */
  @CanIgnoreReturnValue
  public JsonObject advance() throws IOException {
    JsonObject facts = read();
    for (Path next = next(facts); next != null; next = next(facts)) {
      ledger = next;
      fold = new ReceiptFold(row -> {});
      offset = 0;
      events = 0;
      facts = read();
    }
    continues = Series.of(facts).continues();
    return facts;
  }

  /** The ledger in which the run has gone on, if it has and it has not been followed before. */
  private @Nullable Path next(Json facts) {
    Path next = fold.hasEnded() ? Series.of(facts).nextLedger(ledger) : null;
    return next != null && next.toFile().length() > 0 && followed.add(next) ? next : null;
  }

  private JsonObject read() throws IOException {
    try (FileChannel file = FileChannel.open(ledger)) {
      long end = Math.max(offset, LedgerFile.endOfLastLine(file, file.size()));
      LedgerReader.read(
          Channels.newInputStream(file.position(offset)),
          end - offset,
          event ->
              fold.accept(
                  new Entry(events++, event.ts(), event.type(), event.data(), event.hash())));
      offset = end;
    } catch (NoSuchFileException e) {
      // The agent has deleted it, and the supervisor is about to put it back.
    }
    return fold.facts(new LedgerFacts(events, null, new MerkleTree(-1), "", null, -1));
  }

  public boolean hasEnded() {
    return fold.hasEnded() && !continues;
  }

  /** Whether its supervisor is still there. */
  public boolean isLive() throws IOException {
    return !Files.exists(ledger)
        || LedgerFile.isLive(ledger)
        || Series.isGoing(ledger.resolveSibling(""), Series.runOf(fold.start()));
  }
}
