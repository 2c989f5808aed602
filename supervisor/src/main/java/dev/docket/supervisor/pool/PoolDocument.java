package dev.docket.supervisor.pool;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;

/** A pool as every store keeps it: one JSON text, with a version. */
final class PoolDocument {
  private static final long VERSION = 1;

  private PoolDocument() {}

  static String write(Pool pool) {
    JsonObject days = Json.object();
    pool.days.forEach((day, spent) -> days.put(day.toString(), exact(spent)));
    JsonObject leases = Json.object();
    pool.leases.forEach(
        (holder, lease) ->
            leases.put(
                holder,
                Json.object()
                    .put("granted_usd", exact(lease.granted()))
                    .put("seen", lease.seen().toString())
                    .put("spent_usd", exact(lease.spent()))
                    .put("starved", lease.starved())));
    return JsonText.compact(
        Json.object()
            .put("days", days)
            .put("leases", leases)
            .put("max_usd", exact(pool.max))
            .put("period", pool.period.toString())
            .put("version", VERSION));
  }

  /** Reads strictly, since a pool that is taken for empty would be spent twice. */
  static Pool read(String name, String text, Instant now) throws IOException {
    try {
      Json document = JsonReader.parse(text);
      if (document.get("version").longOr(0) > VERSION) {
        throw new IOException(
            "the pool " + name + " was written by a newer Docket; upgrade this one");
      }
      Pool pool =
          new Pool(
              name,
              amount(document.get("max_usd")),
              PoolPeriod.named(document.get("period").textOr("")),
              now);
      members(document.get("days"))
          .forEach((day, spent) -> pool.days.put(LocalDate.parse(day), amount(spent)));
      members(document.get("leases"))
          .forEach(
              (holder, lease) ->
                  pool.leases.put(
                      holder,
                      new Lease(
                          amount(lease.get("spent_usd")),
                          amount(lease.get("granted_usd")),
                          Instant.parse(lease.get("seen").textOr("")),
                          lease.get("starved").isTrue())));
      return pool;
    } catch (MalformedJsonException | IllegalArgumentException | DateTimeException e) {
      throw new IOException(
          "the record of the pool "
              + name
              + " is damaged; restore it, or delete it to start afresh",
          e);
    }
  }

  private static String exact(Money amount) {
    return amount.usd().stripTrailingZeros().toPlainString();
  }

  private static Money amount(Json value) {
    return Money.of(value.textOr(""));
  }

  private static JsonObject members(Json value) {
    if (value instanceof JsonObject object) {
      return object;
    }
    throw new IllegalArgumentException("not an object");
  }
}
