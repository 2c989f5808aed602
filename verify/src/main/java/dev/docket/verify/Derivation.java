package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.SessionStart;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.ReceiptFold;
import dev.docket.ledger.receipt.Row;
import dev.docket.ledger.text.BadInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives the receipt again from the ledger, and compares every fact. For a ledger that says we
 * wrote it the match must be exact; for any other, the facts that every v1 receipt has are
 * compared.
 */
final class Derivation implements Check {
  private static final String LEDGER = "x-ledger-form";
  private static final String ROWS = "x-rows";
  private static final String WITNESS = "the ledger gives";

  /** The receipt's members under each check. */
  private static final Map<String, List<String>> MEMBERS = new LinkedHashMap<>();

  static {
    MEMBERS.put(
        "x-session", List.of("session", "label", "docket_number", "created_at", "tool", "ledger"));
    MEMBERS.put("x-policy", List.of("policy"));
    MEMBERS.put("x-prices", List.of("format", "price_table"));
    MEMBERS.put(
        "x-summaries",
        List.of(
            "totals",
            "model_calls",
            "tools",
            "files",
            "network",
            "caps",
            "event_counts",
            "latency",
            "cache",
            "disclosures",
            "evidence",
            "ops",
            "appendix"));
  }

  /** What no ledger determines: words for the reader, and what vouches for the receipt. */
  private static final Set<String> NOT_DERIVED =
      Set.of("findings", "limits_disclosure", "seal", "signature");

  private final Json receipt;
  private final ReceiptFold fold = new ReceiptFold(this::derived);
  private final RowComparison rows = new RowComparison();
  private final LedgerForm form = new LedgerForm();
  private final JsonObject foreignEvents = Json.object();
  private @Nullable String underivable;

  Derivation(Json receipt) {
    this.receipt = receipt;
  }

  @Override
  public void event(Entry event) {
    try {
      fold.accept(event);
    } catch (BadInputException e) {
      underivable =
          requireNonNullElse(underivable, "event #" + event.seq() + ": " + e.getMessage());
    }
    form.see(event, fold.isOurs());
    if (!fold.isOurs()) {
      ForeignFacts.keep(event, foreignEvents);
    }
  }

  private void derived(Row row) {
    rows.expect(row);
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    rows.compare(index, row, beside, fold.isOurs());
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    if (ledger == null || ledger.broken() != null) {
      String why =
          ledger == null
              ? "without the ledger, nothing can be derived again"
              : "not checked: the chain is broken";
      Stream.concat(Stream.of(LEDGER, ROWS), MEMBERS.keySet().stream())
          .forEach(name -> out.skip(name, "%s", why));
      return;
    }
    Json derivation = fold.start().get("writer").get("derivation");
    if (fold.isOurs() && derivation.longOr(0) != SessionStart.DERIVATION) {
      out.fail(
          LEDGER,
          "the ledger is of derivation %s, which a newer Docket must verify",
          Verdicts.show(derivation));
      return;
    }
    JsonObject facts = Json.object();
    try {
      facts = fold.facts(ledger);
    } catch (BadInputException e) {
      underivable = requireNonNullElse(underivable, String.valueOf(e.getMessage()));
    }
    out.judge(
        LEDGER,
        underivable != null ? underivable : form.problem(ledger),
        "one session, from its start to its end");
    if (underivable == null) {
      out.judge(ROWS, rows.problem(ledger), "one row for each billed call, as the ledger has it");
      compare(facts, out);
    }
  }

  private void compare(JsonObject facts, Verdicts out) {
    JsonObject stated = Json.object().putAll(receipt);
    if (receipt.get("totals") instanceof JsonObject totals) {
      stated.put("totals", totals.without().put("cost_basis", TotalsOfRows.basisOf(totals)));
    }
    stated.put(
        "appendix",
        Json.object()
            .putAll(receipt.get("appendix"))
            .without(receipt.get("appendix").get("usage") instanceof Json.Array ? "usage" : ""));
    JsonObject expected =
        fold.isOurs() ? facts : ForeignFacts.expected(facts, foreignEvents, stated);
    MEMBERS.forEach(
        (name, members) -> {
          Stream<String> unknown = Stream.empty();
          if (name.equals("x-summaries") && fold.isOurs()) {
            unknown =
                IntStream.range(0, stated.size())
                    .mapToObj(stated::name)
                    .filter(
                        member ->
                            !NOT_DERIVED.contains(member)
                                && MEMBERS.values().stream()
                                    .noneMatch(known -> known.contains(member)));
          }
          String difference =
              Difference.first(
                  Stream.concat(members.stream(), unknown)
                      .map(
                          member ->
                              Difference.between(
                                  member, stated.get(member), expected.get(member), WITNESS)));
          if (difference == null && name.equals("x-prices") && !fold.isOurs()) {
            out.skip(name, "this ledger's writer does not record its prices");
          } else {
            out.judge(
                name,
                difference,
                "as the ledger has it%s",
                name.equals("x-summaries") ? "; findings and prose are not compared" : "");
          }
        });
  }
}
