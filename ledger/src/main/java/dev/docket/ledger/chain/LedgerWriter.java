package dev.docket.ledger.chain;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.price.Tariff;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a ledger. A background thread syncs it, and puts it back if it is disturbed.
 */
public final class LedgerWriter implements Journal, Closeable {
  private static final long SYNC_MILLIS = 10;
  private static final int SYNCS_PER_INSPECTION = 10;

  private volatile LedgerFile file;
  private final Clock clock;
  private final Link link = new Link();
  private final Canonical pending = new Canonical();
  private final Map<Tariff, Long> tariffs = new HashMap<>();

  private final Thread keeper = new Thread(this::keep, "docket-ledger");
  private final CountDownLatch closing = new CountDownLatch(1);
  private long events;
  private String head;
  private volatile @Nullable Journal heir;
  private long second;
  private Json stamp = Json.NULL;

  private LedgerWriter(LedgerFile file, Clock clock, long events, String head) {
    this.file = file;
    this.clock = clock;
    this.events = events;
    this.head = head;
    keeper.setDaemon(true);
    keeper.start();
  }

  /**
   * Starts a ledger.
   *
   * @param home makes the directory that holds it, now and whenever it has been deleted
   */
  public static LedgerWriter create(Path path, LedgerFile.Home home, Clock clock)
      throws IOException {
    return new LedgerWriter(LedgerFile.create(path, home), clock, 0, Link.GENESIS);
  }

  /** Goes on from the last event of a ledger whose writer has died. */
  public static LedgerWriter resume(LedgerFile file, LedgerFacts facts, Clock clock) {
    return new LedgerWriter(
        file, clock, facts.events(), requireNonNullElse(facts.head(), Link.GENESIS));
  }

  @Override
  public Position append(Event event) {
    Journal next;
    synchronized (this) {
      next = heir;
      if (next == null) {
        return chain(event);
      }
    }
    return next.append(event);
  }

  /**
   * Appends the last events, and tries to put them on the disk before anything can refer to them.
   *
   * @param next takes whatever is said about this ledger from now on
   */
  public synchronized void end(List<Event> last, Journal next) {
    last.forEach(this::chain);
    heir = next;
    try {
      flush();
      sync();
    } catch (IOException e) {
      // They stay pending, and closing reports it.
    }
  }

  @CanIgnoreReturnValue
  private Position chain(Event event) {
    String hash =
        Sha256.spell(
            link.hash(Json.of(events), now(), Json.of(event.type()), event.data(), Json.of(head)));
    link.writeLine(hash, pending);
    head = hash;
    return new Position(events++, hash);
  }

  /** Times never go back, even if the clock does. */
  private Json now() {
    long current = clock.millis() / 1000;
    if (current > second) {
      second = current;
      stamp = Json.of(Instant.ofEpochSecond(current).toString());
    }
    return stamp;
  }

  @Override
  public synchronized long tariffId(Tariff tariff) {
    Long id = tariffs.get(tariff);
    if (id == null) {
      id = (long) tariffs.size();
      tariffs.put(tariff, id);
      append(new TariffUsed(id, tariff));
    }
    return id;
  }

  @Override
  public synchronized void flush() throws IOException {
    if (pending.length() > 0) {
      file.append(pending.bytes(), pending.length());
      pending.clear();
    }
  }

  @Override
  public void sync() throws IOException {
    file.sync();
  }

  @Override
  public synchronized long events() {
    return events;
  }

  @Override
  public synchronized long bytes() {
    return file.size() + pending.length();
  }

  /** The hash of the last event, which no change to the file can alter. */
  public synchronized String head() {
    return head;
  }

  /**
   * Compares every byte of the file with what was written, and repairs and discloses any change.
   */
  public void audit() throws IOException {
    inspect(true);
  }

  /** Goes on in another place, with all that is pending. If that fails too, nothing has changed. */
  public synchronized void moveTo(Path path, LedgerFile.Home home) throws IOException {
    LedgerFile old = file;
    file = old.copyTo(path, home);
    try {
      flush();
      sync();
    } catch (IOException e) {
      file.discard();
      file = old;
      throw e;
    }
    old.discard();
  }

  /** How many events have not reached the operating system. */
  public synchronized long unwritten() {
    return IntStream.range(0, pending.length()).filter(i -> pending.bytes()[i] == '\n').count();
  }

  private void inspect(boolean everyByte) throws IOException {
    LedgerFile.Damage damage;
    synchronized (this) {
      damage = file.repair(everyByte);
    }
    if (damage == LedgerFile.Damage.DELETED) {
      append(
          new Disclosure(
              "ledger-deleted",
              "The ledger file was deleted during the run, and Docket put it back whole."));
    } else if (damage == LedgerFile.Damage.ALTERED) {
      append(
          new Disclosure(
              "ledger-altered",
              "The ledger file was altered during the run. Docket put the true one back, and kept"
                  + " the altered one beside it."));
    }
  }

  private void keep() {
    try {
      for (long round = 1; !closing.await(SYNC_MILLIS, TimeUnit.MILLISECONDS); round++) {
        try {
          if (round % SYNCS_PER_INSPECTION == 0) {
            inspect(false);
          }
          flush();
          sync();
        } catch (IOException e) {
          // The events stay pending, and whoever must have them written learns of it from flush().
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() throws IOException {
    closing.countDown();
    LedgerFile last = file;
    try (last) {
      keeper.join();
      flush();
      sync();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
