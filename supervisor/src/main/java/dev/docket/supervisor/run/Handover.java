package dev.docket.supervisor.run;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.event.PolicyApplied;
import dev.docket.ledger.event.PricesApplied;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.Series;
import dev.docket.supervisor.pool.LeaseTrail;
import dev.docket.supervisor.workspace.event.TreeRead;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one segment passes to the next. It is gathered from the segment's events alone, so recovery
 * can finish a rotation that a kill cut in two.
 */
final class Handover {
  /** Repeats the request of a call that was in flight when its segment closed. */
  private static final String CARRIED = "x-docket.carried";

  /** The disclosures that are made once, and hold for the rest of a run. */
  private static final Set<String> LASTING =
      Set.of(
          "evidence-in-tree",
          "fault-injection",
          "files-unwatched",
          "hook-gap",
          "key-withheld",
          "servers-outside",
          "snapshot-incomplete",
          "stale-prices",
          "subscription",
          "watch-is-empty");

  private final Map<String, Event> standing = new LinkedHashMap<>();
  private final Map<Long, JsonObject> inFlight = new LinkedHashMap<>();
  private final LeaseTrail lease = new LeaseTrail();
  private final Instant began;
  private Json start = Json.ABSENT;
  private Series series = new Series(Json.ABSENT);
  private Series.Sum billed = Series.Sum.from(Json.ABSENT);
  private long admitted;
  private long toolCalls;

  /** An event that is known only by its type and its data. */
  record Copy(String type, JsonObject data) implements Event {}

  Handover(Instant began) {
    this.began = began;
  }

  void see(Entry event) {
    see(event.type(), Json.object().putAll(event.data()));
  }

  void see(String type, JsonObject data) {
    lease.see(type, data);
    boolean asserted = Asserted.marks(data);
    if (type.equals(ModelResponse.TYPE)) {
      billed =
          billed.plus(
              new Series.Sum(
                  Money.orZero(data.get("cost_usd")), Usage.from(data.get("usage")).tokens(), 1));
      admitted += asserted ? 1 : 0;
    }
    if (asserted) {
      return;
    }
    switch (type) {
      case ModelRequest.TYPE, CARRIED -> {
        admitted += type.equals(CARRIED) ? 0 : 1;
        if (data.get("estimate").exists()) {
          inFlight.put(
              data.get("call").longOr(-1), data.get("body").exists() ? data.without("body") : data);
        }
      }
      case ModelResponse.TYPE, ModelError.TYPE -> inFlight.remove(data.get("call").longOr(-1));
      case "tool.call" -> toolCalls += data.get("provenance").is("in-process") ? 0 : 1;
      case SessionStart.TYPE -> start = data;
      case PolicyApplied.TYPE, PricesApplied.TYPE -> keep(type, data, "");
      case TariffUsed.TYPE -> keep(type, data, data.get("id").longOr(-1));
      case TreeRead.TYPE -> keep(type, data, data.get("phase").textOr(""));
      case Operations.TYPE -> {
        if (data.get("name").is(Series.MEMBER)) {
          series = new Series(data.get("value"));
        } else {
          keep(type, data, data.get("name").textOr(""));
        }
      }
      case Disclosure.TYPE -> {
        if (LASTING.contains(data.get("kind").textOr(""))) {
          keep(type, data, data.get("message").textOr(""));
        }
      }
      default -> {}
    }
  }

  private void keep(String type, JsonObject data, Object key) {
    standing.put(type + " " + key, new Copy(type, data));
  }

  Series series() {
    return series;
  }

  LeaseTrail lease() {
    return lease;
  }

  Instant began() {
    return began;
  }

  Instant runBegan() {
    return series.isRotated() ? Instant.parse(series.place().get("run_started").textOr("")) : began;
  }

  /** What this segment has billed. */
  Money cost() {
    return billed.usd();
  }

  /** The requests of the calls that have yet to end. */
  List<JsonObject> inFlight() {
    return List.copyOf(inFlight.values());
  }

  /** Whether its opening is all there. That of a later segment ends by stating its place. */
  boolean isOpen() {
    return start.exists() && (series.isRotated() || !start.get(Series.MEMBER).exists());
  }

  /** The run's figures up to now, with the counts that its caps go by. */
  JsonObject total() {
    Json before = series.place().get("before");
    return series
        .before()
        .plus(billed)
        .toJson()
        .put("admitted_calls", before.get("admitted_calls").longOr(0) + admitted)
        .put("tool_calls", before.get("tool_calls").longOr(0) + toolCalls);
  }

  private JsonObject place(long number, Json previous, Json before) {
    return Json.object()
        .put("before", before.or(Json.NULL))
        .put("number", number)
        .put("previous", previous.or(Json.NULL))
        .put("run", Series.runOf(start))
        .put("run_started", runBegan().truncatedTo(ChronoUnit.SECONDS).toString());
  }

  /**
   * The event by which this segment says how it ends.
   *
   * @param next the names of the segment that follows, or null's JSON
   */
  Event closing(Json next) {
    return new Operations(
        Series.MEMBER,
        place(series.number(), series.previous(), series.place().get("before"))
            .put("next", next)
            .put("total", total()));
  }

  /** The place of the next segment, given the last hash of this one. */
  Series following(String head) {
    JsonObject previous =
        Json.object()
            .put("docket_number", start.get("docket_number"))
            .put("head", head)
            .put("session_id", start.get("session_id"));
    return new Series(place(series.number() + 1, previous, total()));
  }

  /** Begins the next segment as this one began, under its own names, and with the open calls. */
  void repeat(Json names, Journal next) {
    next.append(new Copy(SessionStart.TYPE, Json.object().putAll(start).putAll(names)));
    standing.values().forEach(next::append);
    lease.carry(next);
    inFlight.values().forEach(request -> next.append(new Copy(CARRIED, request)));
  }
}
