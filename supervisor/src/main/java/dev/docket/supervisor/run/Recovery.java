package dev.docket.supervisor.run;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.chain.LedgerWriter;
import dev.docket.ledger.event.CapExceeded;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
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
import dev.docket.ledger.signing.Attester;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.pool.LeaseTrail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Closes the ledger of a run whose supervisor died, and derives its receipt. */
public final class Recovery {
  private static final Pattern NUMBER = Pattern.compile("DKT-\\d{8}-[0-9A-F]{6}");

  private final Attester attester;
  private final ReceiptFold fold = new ReceiptFold(row -> {});
  private final Map<Long, Json> unanswered = new LinkedHashMap<>();
  private final LeaseTrail lease = new LeaseTrail();
  private String firstTime = "";
  private String lastTime = "";
  private @Nullable String breached;

  private Recovery(Attester attester) {
    this.attester = attester;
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
    try {
      String number = LedgerReader.firstEvent(ledger).get("data").get("docket_number").textOr("");
      return NUMBER.matcher(number).matches() ? number : null;
    } catch (MalformedJsonException e) {
      return null;
    }
  }

  /**
   * Recovers one ledger, or gives null if its run is still going.
   *
   * @throws BadInputException if it is damaged, or is not one that this program wrote
   */
  public static Segment.@Nullable Closed recover(
      DocketDirectory directory, Path ledger, Attester attester) throws IOException {
    String number = numberOf(ledger);
    if (number == null) {
      throw new BadInputException(ledger + " does not begin with a session.start event");
    }
    List<Path> all = directory.ledgersByAge();
    boolean newest = all.indexOf(ledger) == all.size() - 1;
    try (LedgerFile file = LedgerFile.takeOver(ledger)) {
      if (file == null) {
        return null;
      }
      Segment.Closed closed = new Recovery(attester).close(directory, ledger, number, file);
      if (newest) {
        directory.markLatest(number);
      }
      return closed;
    } catch (MalformedJsonException e) {
      throw new BadInputException(ledger + " is damaged, and gets no receipt: " + e.reason());
    }
  }

  private Segment.Closed close(DocketDirectory directory, Path path, String number, LedgerFile file)
      throws IOException {
    LedgerFacts facts = LedgerReader.read(file.wholeLines(), this::see);
    String session = fold.start().get("session_id").textOr("");
    if (facts.broken() != null) {
      throw new BadInputException(
          path + " was altered, and gets no receipt: its chain is " + facts.broken());
    } else if (!fold.isOurs()
        || !path.getFileName().toString().equals(session + DocketDirectory.LEDGER_SUFFIX)) {
      throw new BadInputException(path + " was written by another program, or has been renamed");
    }
    Path torn = file.setAsideTornLine();
    LedgerWriter ledger = LedgerWriter.resume(file, facts, Clock.systemUTC());
    Segment segment = new Segment(directory, session, number, ledger);
    if (fold.hasEnded()) {
      return segment.close(null, attester, directory);
    }
    if (torn != null) {
      ledger.append(
          new Disclosure(
              "torn-line",
              "The ledger ended in part of a line, which was set aside as "
                  + torn.getFileName()
                  + "."));
    }
    Money spent = fold.spent();
    for (Json request : unanswered.values()) {
      spent = estimate(request, spent, ledger);
    }
    lease.end(ledger, directory);
    Duration duration = Duration.between(Instant.parse(firstTime), Instant.parse(lastTime));
    return segment.close(
        new SessionEnd(null, duration, breached, true, spent, true), attester, directory);
  }

  private void see(Entry event) {
    fold.accept(event);
    lease.see(event);
    firstTime = firstTime.isEmpty() ? event.ts() : firstTime;
    lastTime = event.ts();
    long call = event.data().get("call").longOr(-1);
    if (event.is(ModelRequest.TYPE) && event.data().get("estimate").exists()) {
      unanswered.put(call, event.data());
    } else if (event.is(ModelResponse.TYPE) || event.is(ModelError.TYPE)) {
      unanswered.remove(call);
    } else if (event.is(CapExceeded.TYPE)) {
      breached = event.data().get("cap").text();
    }
  }

  /** Bills a call that was in flight by the estimate in its request, and gives the new total. */
  private Money estimate(Json request, Money spent, Journal ledger) {
    Bill bill = Bill.from(Usage.from(request.get("estimate")), request.get("estimate"));
    Money cost = bill.cost(fold::rates);
    lease.add(cost);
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
