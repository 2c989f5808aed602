package dev.docket.supervisor.run;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.CapExceeded;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFold;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Closes the ledger of a run whose supervisor died, and derives its receipt. */
public final class Recovery {
  private static final Pattern NUMBER = Pattern.compile("DKT-\\d{8}-[0-9A-F]{6}");

  private final DocketDirectory directory;
  private final Path path;
  private final ReceiptFold fold = new ReceiptFold(row -> {});
  private final Handover handover;
  private String lastStamp = "";
  private @Nullable String breached;

  /**
   * The last segment of a run whose supervisor died, with its open calls billed.
   *
   * @param end the event that is to end it
   */
  public record Orphan(String run, Segments segments, SessionEnd end) {}

  private Recovery(DocketDirectory directory, Path path) throws IOException {
    this.directory = directory;
    this.path = path;
    this.handover = new Handover(time(LedgerReader.firstEvent(path).get("ts").textOr("")));
  }

  private Instant time(String ts) {
    try {
      return Instant.parse(ts);
    } catch (DateTimeParseException e) {
      throw new BadInputException(
          path + " was altered or written by another program, and gets no receipt");
    }
  }

  /** The ledgers in a directory that have no receipt, oldest first. */
  public static List<Path> unfinished(DocketDirectory directory) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path ledger : directory.ledgersByAge()) {
      String number = numberOf(ledger);
      if (number == null ? Files.size(ledger) > 0 : !Files.exists(directory.receipt(number))) {
        found.add(ledger);
      }
    }
    return found;
  }

  private static @Nullable String numberOf(Path ledger) throws IOException {
    String number = startOf(ledger).get("docket_number").textOr("");
    return NUMBER.matcher(number).matches() ? number : null;
  }

  private static Json startOf(Path ledger) throws IOException {
    try {
      return LedgerReader.firstEvent(ledger).get("data");
    } catch (MalformedJsonException e) {
      return Json.ABSENT;
    }
  }

  /**
   * Recovers one ledger, or gives null if its run is still going.
   *
   * @throws BadInputException if it is damaged, or is not one that this program wrote
   */
  public static Segment.@Nullable Closed recover(
      DocketDirectory directory, Path ledger, Attester attester) throws IOException {
    List<Path> all = directory.ledgersByAge();
    boolean newest =
        Series.runOf(startOf(all.get(all.size() - 1))).equals(Series.runOf(startOf(ledger)));
    Recovery recovery = of(directory, ledger);
    Segments segments = recovery.reopen();
    if (segments == null) {
      return null;
    }
    Segment.Closed closed =
        recovery.fold.hasEnded()
            ? recovery.finish(segments, attester)
            : segments.close(recovery.settle(segments), attester, directory);
    if (newest && !Series.of(closed.receipt()).continues()) {
      directory.markLatest(closed.receipt().get("docket_number").textOr(""));
    }
    return closed;
  }

  /**
   * Takes over the newest run of some kind whose supervisor died, so that it can go on.
   *
   * @param wanted is asked with the data of a ledger's first event
   * @return null if there is no such run, or it had ended
   */
  public static @Nullable Orphan adopt(RunOptions options, Predicate<Json> wanted)
      throws IOException {
    DocketDirectory directory = options.directory();
    String run = null;
    for (Path ledger : directory.ledgersByAge()) {
      Json start = startOf(ledger);
      run = wanted.test(start) ? Series.runOf(start) : run;
    }
    for (Path ledger = earliest(directory, run);
        ledger != null;
        ledger = earliest(directory, run)) {
      Recovery recovery = of(directory, ledger);
      Segments segments = recovery.reopen();
      if (segments == null) {
        throw new BadInputException("the run to resume is still going, in " + ledger);
      } else if (!recovery.fold.hasEnded()) {
        return new Orphan(requireNonNull(run), segments, recovery.settle(segments));
      }
      recovery.finish(segments, options.attester());
    }
    return null;
  }

  /** A run's first ledger that has no receipt. */
  private static @Nullable Path earliest(DocketDirectory directory, @Nullable String run)
      throws IOException {
    NavigableMap<Long, Path> byNumber = new TreeMap<>();
    for (Path ledger : unfinished(directory)) {
      Json start = startOf(ledger);
      if (Series.runOf(start).equals(run)) {
        byNumber.put(new Series(start.get(Series.MEMBER)).number(), ledger);
      }
    }
    return byNumber.isEmpty() ? null : byNumber.firstEntry().getValue();
  }

  private static Recovery of(DocketDirectory directory, Path ledger) throws IOException {
    if (numberOf(ledger) == null) {
      throw new BadInputException(ledger + " does not begin with a session.start event");
    }
    return new Recovery(directory, ledger);
  }

  /** Reads the ledger and takes it over, or gives null if its run is still going. */
  private @Nullable Segments reopen() throws IOException {
    String number = requireNonNull(numberOf(path));
    LedgerFile file =
        Series.isGoing(directory.runs(), Series.runOf(startOf(path)))
            ? null
            : LedgerFile.takeOver(path);
    if (file == null) {
      return null;
    }
    try {
      return resume(file, number);
    } catch (MalformedJsonException e) {
      file.close();
      throw new BadInputException(path + " is damaged, and gets no receipt: " + e.reason());
    } catch (BadInputException e) {
      file.close();
      throw e;
    }
  }

  private Segments resume(LedgerFile file, String number) throws IOException {
    LedgerFacts facts = LedgerReader.read(file.wholeLines(), this::see);
    String session = fold.start().get("session_id").textOr("");
    if (facts.broken() != null) {
      throw new BadInputException(
          path + " was altered, and gets no receipt: its chain is " + facts.broken());
    } else if (!fold.isOurs()
        || !path.getFileName().toString().equals(session + DocketDirectory.LEDGER_SUFFIX)) {
      throw new BadInputException(path + " was written by another program, or has been renamed");
    } else if (!handover.isOpen()) {
      throw new BadInputException(
          path + " has only part of its opening; recover the segment before it");
    }
    Path torn = file.setAsideTornLine();
    Clock clock = Clock.systemUTC();
    LedgerWriter ledger = LedgerWriter.resume(file, facts, clock);
    if (torn != null && !fold.hasEnded()) {
      ledger.append(
          new Disclosure(
              "torn-line",
              "The ledger ended in part of a line, which was set aside as "
                  + torn.getFileName()
                  + "."));
    }
    return new Segments(new Segment(directory, session, number, ledger), handover, clock);
  }

  /** Bills the calls that were in flight, and gives the event that is to end the ledger. */
  private SessionEnd settle(Segments ledger) throws IOException {
    Money spent = handover.series().before().usd().plus(fold.spent());
    for (Json request : handover.inFlight()) {
      spent = estimate(request, spent, ledger);
    }
    handover.lease().end(ledger, directory);
    return new SessionEnd(
        null,
        Duration.between(handover.began(), time(lastStamp)),
        breached,
        true,
        handover.cost(),
        true);
  }

  /** Closes a ledger that has its last event. If a rotation was cut short there, completes it. */
  @CanIgnoreReturnValue
  private Segment.Closed finish(Segments segments, Attester attester) throws IOException {
    Segment ended = segments.current();
    Path next = handover.series().nextLedger(path);
    String number = handover.series().next().get("docket_number").textOr("");
    if (next != null
        && NUMBER.matcher(number).matches()
        && !Files.exists(directory.receipt(number))
        && !hasOpening(next)) {
      Files.deleteIfExists(next);
      String session = handover.series().next().get("session_id").textOr("");
      segments.begin(Segment.named(directory, session, number, Clock.systemUTC()), null);
      segments.current().ledger().close();
    }
    return ended.close(null, attester, directory);
  }

  private static boolean hasOpening(Path ledger) throws IOException {
    if (!Files.exists(ledger)) {
      return false;
    }
    Handover seen = new Handover(Instant.EPOCH);
    try (LedgerFile file = LedgerFile.takeOver(ledger)) {
      if (file != null) {
        LedgerReader.read(file.wholeLines(), seen::see);
      }
      return file == null || seen.isOpen();
    } catch (MalformedJsonException e) {
      // It is damaged, not cut short, which its own recovery reports.
      return true;
    }
  }

  private void see(Entry event) {
    fold.accept(event);
    handover.see(event);
    lastStamp = event.ts();
    if (event.is(CapExceeded.TYPE)) {
      breached = event.data().get("cap").text();
    }
  }

  /** Bills a call that was in flight by the estimate in its request, and gives the new total. */
  private Money estimate(Json request, Money spent, Journal ledger) {
    Bill bill = Bill.from(Usage.from(request.get("estimate")), request.get("estimate"));
    Money cost = bill.cost(fold::rates);
    Money hold = Money.orZero(request.get("hold_usd"));
    String model = ModelResponse.modelOf(request);
    JsonObject extras =
        Json.object()
            .put("call", request.get("call"))
            .put("status", Json.NULL)
            .put("streaming", request.get("streaming"));
    ModelResponse.Guess guess =
        new ModelResponse.Guess("the supervisor died while the call was in flight", hold);
    ledger.append(
        new ModelResponse(
            request.get("provider").textOr("unknown"),
            model,
            bill,
            cost,
            spent.plus(cost),
            guess,
            extras));
    ledger.append(
        new Disclosure(
            "call-in-flight",
            "A call to "
                + model
                + " was in flight when the supervisor died. It is estimated at "
                + cost
                + "; its hold was "
                + hold
                + "."));
    return spent.plus(cost);
  }
}
