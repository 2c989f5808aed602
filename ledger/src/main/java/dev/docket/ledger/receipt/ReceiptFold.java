package dev.docket.ledger.receipt;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.event.PolicyApplied;
import dev.docket.ledger.event.PricesApplied;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.event.TariffUsed;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Usage;
import java.util.List;
import java.util.function.Consumer;

/**
 * Derives every fact of a receipt from a ledger's events, one event at a time. The end of a run,
 * recovery and the verifier all use this one fold. Rows go to a sink and are not kept.
 */
public final class ReceiptFold implements Consumer<Entry> {
  /** The kind of disclosure that marks each spell in which the ledger could not be written. */
  public static final String UNWRITABLE = "ledger-unwritable";

  private static final List<String> OPERATIONS =
      List.of(
          "circuit_breaker",
          "fault_injection",
          "health",
          "proxy",
          "rate_limiter",
          "rollback",
          "snapshot");

  private final Consumer<Row> rows;
  private final Totals totals = new Totals();
  private final Latencies latencies = new Latencies();
  private final Tariffs tariffs = new Tariffs();
  private final Activity activity = new Activity();
  private final CacheHits cache = new CacheHits();
  private final JsonObject operations = Json.object();
  private Json start = Json.ABSENT;
  private Json policy = Json.ABSENT;
  private Json end = Json.ABSENT;
  private String lastTime = "";

  public ReceiptFold(Consumer<Row> rows) {
    this.rows = rows;
    OPERATIONS.forEach(name -> operations.put(name, Json.NULL));
  }

  /**
   * Takes the next event.
   *
   * @throws BadInputException if it is ours and refers to a tariff that was not recorded
   */
  @Override
  public void accept(Entry event) {
    Json data = event.data();
    lastTime = event.ts();
    activity.add(event);
    cache.add(event);
    if (event.is(ModelResponse.TYPE)) {
      bill(Row.of(event));
    } else if (event.is(ModelResponse.REPLAYED) && isOurs()) {
      tariffs.use(
          ModelResponse.modelOf(data),
          Bill.from(Usage.from(data.get("usage")), data),
          Money.orZero(data.get("avoided_cost_usd")));
    } else if (!Asserted.marks(data)) {
      switch (event.type()) {
        case SessionStart.TYPE -> start = event.seq() == 0 ? data : start;
        case PolicyApplied.TYPE -> policy = policy.or(data);
        case PricesApplied.TYPE -> tariffs.table(data);
        case TariffUsed.TYPE -> tariffs.record(data);
        case Operations.TYPE ->
            operations.put(data.get("name").textOr(""), data.get("value").or(Json.NULL));
        case SessionEnd.TYPE -> end = data;
        default -> {}
      }
    }
  }

  private void bill(Row row) {
    totals.add(row.model(), row.bill().usage(), row.cost(), row.json());
    latencies.add(row.json().get("latency_ms"));
    if (isOurs()) {
      tariffs.use(row.model(), row.bill(), row.cost());
    }
    rows.accept(row);
  }

  /** Whether the ledger itself says that this program wrote it. */
  public boolean isOurs() {
    return start.get("writer").get("name").is(SessionStart.WRITER);
  }

  /** The data of the first event, or absent if that is not a start. */
  public Json start() {
    return start;
  }

  public boolean hasEnded() {
    return end.exists();
  }

  public Money spent() {
    return totals.cost();
  }

  /** The rates of a tariff that the ledger has recorded. */
  public Rates rates(long tariff) {
    return tariffs.rates(tariff);
  }

  /** The receipt without its rows, its prose, its findings, its seal and its signature. */
  public JsonObject facts(LedgerFacts ledger) {
    Json document = policy.get("document");
    String format = tariffs.format();
    String basis = document.get("budget").get("mode").is("quota") ? "quota mode" : totals.basis();
    JsonObject session =
        pick(start, "argv", "cwd", "host")
            .put("id", start.get("session_id").or(Json.NULL))
            .putAll(pick(end, "breached", "duration_seconds", "exit_code", "interrupted"))
            .put("recovered", end.get("recovered").isTrue());
    JsonObject evidence =
        Json.object()
            .put("fail_fast", document.get("resilience").get("fail_fast_evidence").isTrue())
            .put("first_failing_seq", Json.NULL)
            .put("ledger_complete", true)
            .put("unwritten_events", 0)
            .put("write_failures", activity.disclosed(UNWRITABLE))
            .put(
                "policy_limits",
                pick(document.get("resilience"), "max_events", "max_ledger_bytes"));
    JsonObject receipt =
        pick(start, "docket_number", "label")
            .put(
                "appendix",
                Json.object().put("proof_included", totals.calls() > 0 && ledger.tree().canProve()))
            .put("cache", cache.toJson(document.get("cache"), ledger.tree()))
            .put("created_at", lastTime)
            .put("evidence", evidence)
            .put("format", format)
            .put("latency", latencies.toJson())
            .put("ledger", describe(ledger))
            .put(
                "ops",
                operations
                    .without()
                    .put("chaos_run", !operations.get("fault_injection").isNothing()))
            .put("policy", pick(policy, "digest", "document", "name", "source"))
            .put("price_table", tariffs.priceTable())
            .put("session", session)
            .put("tool", pick(start.get("tool"), "name", "version").put("format", format))
            .put(
                "totals",
                totals
                    .toJson()
                    .put("assumed_price_models", tariffs.assumedModels())
                    .put("cost_basis", basis));
    activity.describe(receipt);
    return receipt;
  }

  private static JsonObject describe(LedgerFacts ledger) {
    return Json.object()
        .put("chain", "sha256(prev + canonical_json(event))")
        .put("events", ledger.events())
        .put("file_sha256", ledger.fileSha256())
        .put("format", LedgerFacts.FORMAT)
        .put("genesis", LedgerFacts.GENESIS)
        .put("head", ledger.head())
        .put("merkle_root", ledger.tree().root());
  }

  private static JsonObject pick(Json from, String... names) {
    JsonObject picked = Json.object();
    for (String name : names) {
      picked.put(name, from.get(name).or(Json.NULL));
    }
    return picked;
  }
}
