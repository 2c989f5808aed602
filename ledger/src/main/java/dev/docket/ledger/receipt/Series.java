package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A receipt's place among the segments of a rotated run, which is its {@code ops.segment}. A run
 * that never rotated has none, and counts as its own only segment.
 */
public record Series(Json place) {
  /** The member of {@code ops}, and of the first event of every later segment. */
  public static final String MEMBER = "segment";

  /** Billed calls, summed as receipts sum them. */
  public record Sum(Money usd, long tokens, long calls) {
    public static Sum from(Json stated) {
      return new Sum(
          Money.orZero(stated.get("cost_usd")),
          stated.get("total_tokens").longOr(0),
          stated.get("calls").longOr(0));
    }

    public Sum plus(Sum other) {
      return new Sum(usd.plus(other.usd), tokens + other.tokens, calls + other.calls);
    }

    public JsonObject toJson() {
      return Json.object()
          .put("calls", calls)
          .put("cost_usd", usd.spelled())
          .put("total_tokens", tokens);
    }
  }

  public static Series of(Json receipt) {
    return new Series(receipt.get("ops").get(MEMBER));
  }

  /** What a run had been billed by the end of this receipt's segment. */
  public static Sum through(Json receipt) {
    return of(receipt).before().plus(Sum.from(receipt.get("totals")));
  }

  public boolean isRotated() {
    return !place.isNothing();
  }

  public long number() {
    return place.get("number").longOr(1);
  }

  /** The session id of the first segment; empty if the run never rotated. */
  public String run() {
    return place.get("run").textOr("");
  }

  public Json previous() {
    return place.get("previous");
  }

  public Json next() {
    return place.get("next");
  }

  public boolean continues() {
    return !next().isNothing();
  }

  public Sum before() {
    return Sum.from(place.get("before"));
  }

  /** Where the next segment's ledger belongs, given this one's; null if none is properly named. */
  public @Nullable Path nextLedger(Path ledger) {
    String session = next().get("session_id").textOr("");
    return session.matches("[0-9a-f]{12}")
        ? ledger.resolveSibling(session + DocketDirectory.LEDGER_SUFFIX)
        : null;
  }

  /** The run that a ledger is part of, by the data of its first event. */
  public static String runOf(Json start) {
    return start.get(MEMBER).get("run").or(start.get("session_id")).textOr("");
  }

  /** Whether another process is writing any segment of a run. */
  public static boolean isGoing(Path ledgers, String run) {
    return LiveLedgers.find(ledgers, start -> runOf(start).equals(run)) != null;
  }
}
