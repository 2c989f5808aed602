package dev.docket.supervisor.run;

import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptWriter;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** One ledger of a run, from its first event to its receipt. */
public final class Segment {
  private static final Random RANDOM = new SecureRandom();

  private DocketDirectory directory;
  private final String sessionId;
  private final String docketNumber;
  private final LedgerWriter ledger;

  /**
   * A closed segment.
   *
   * @param receipt all of it but its rows
   */
  public record Closed(JsonObject receipt, Path receiptFile, Path ledgerFile) {}

  Segment(DocketDirectory directory, String sessionId, String docketNumber, LedgerWriter ledger) {
    this.directory = directory;
    this.sessionId = sessionId;
    this.docketNumber = docketNumber;
    this.ledger = ledger;
  }

  /** Creates a ledger, under a fresh session id and docket number. */
  static Segment create(DocketDirectory directory, Clock clock) {
    try {
      directory.clearLatest();
      return fresh(directory, clock);
    } catch (IOException e) {
      throw unwritable(directory, e);
    }
  }

  /** Creates the ledger of the segment that is to follow this one. */
  Segment successor(Clock clock) throws IOException {
    return fresh(directory, clock);
  }

  private static Segment fresh(DocketDirectory directory, Clock clock) throws IOException {
    String number;
    do {
      number =
          "DKT-"
              + LocalDate.now(clock).toString().replace("-", "")
              + "-"
              + randomHex(3).toUpperCase(Locale.ROOT);
    } while (Files.exists(directory.receipt(number)));
    return named(directory, randomHex(6), number, clock);
  }

  static Segment named(DocketDirectory directory, String sessionId, String number, Clock clock)
      throws IOException {
    return new Segment(
        directory,
        sessionId,
        number,
        LedgerWriter.create(directory.ledger(sessionId), directory::prepare, clock));
  }

  static BadInputException unwritable(DocketDirectory directory, IOException e) {
    return new BadInputException(
        "cannot write in "
            + directory.root()
            + ": "
            + BadInputException.cause(e)
            + "; choose another --docket-dir");
  }

  /** The members by which events name it. */
  JsonObject names() {
    return Json.object().put("docket_number", docketNumber).put("session_id", sessionId);
  }

  /** Lets go of the ledger without a receipt, so that recovery can take it. */
  void abandon() {
    try {
      ledger.close();
    } catch (IOException e) {
      // Recovery works from what reached the disk.
    }
  }

  static String randomHex(int bytes) {
    byte[] random = new byte[bytes];
    RANDOM.nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  public String sessionId() {
    return sessionId;
  }

  public String docketNumber() {
    return docketNumber;
  }

  LedgerWriter ledger() {
    return ledger;
  }

  /**
   * Ends the ledger and derives its receipt.
   *
   * @param end null if the ledger has its last event already
   * @param spare where the record goes if its own directory takes no more
   */
  Closed close(@Nullable SessionEnd end, Attester attester, DocketDirectory spare)
      throws IOException {
    try (ledger) {
      flushOrMove(spare);
      ledger.audit();
      if (end != null) {
        ledger.append(end);
      }
    }
    directory.prepare();
    Path receipt = directory.receipt(docketNumber);
    return new Closed(
        ReceiptWriter.write(directory.ledger(sessionId), ledger.head(), receipt, attester),
        receipt,
        directory.ledger(sessionId));
  }

  private void flushOrMove(DocketDirectory spare) throws IOException {
    try {
      ledger.flush();
    } catch (IOException full) {
      String cause = BadInputException.cause(full);
      long lost = ledger.unwritten();
      try {
        ledger.append(
            new Disclosure(
                "ledger-moved",
                "The run ended while its ledger could not be written ("
                    + cause
                    + "), so the record was moved to the user's Docket directory."));
        ledger.moveTo(spare.ledger(sessionId), spare::prepare);
        directory = spare;
      } catch (IOException e) {
        throw new IOException(
            cause + "; " + Printable.count(lost, "event") + " never reached the disk", e);
      }
    }
  }

  /** Whether the record is still where it began. */
  boolean isIn(DocketDirectory original) {
    return directory.root().equals(original.root());
  }
}
