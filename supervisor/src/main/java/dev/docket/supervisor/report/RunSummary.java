package dev.docket.supervisor.report;

import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.call.Calls;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** What is printed when a run ends. Every figure comes from the receipt. */
public final class RunSummary {
  private static final int MOST_LISTED = 8;

  private final Json receipt;
  private final Json totals;
  private final Lines lines = new Lines();

  private RunSummary(Json receipt) {
    this.receipt = receipt;
    this.totals = receipt.get("totals");
  }

  public static String of(Json receipt, Path receiptFile, Path ledgerFile) {
    RunSummary summary = new RunSummary(receipt);
    summary.outcome();
    addWholeRun(summary.lines, receipt);
    summary.spend();
    PoolText.addTo(summary.lines, receipt);
    FileSummary.addTo(summary.lines, receipt, receiptFile);
    summary.boundary();
    summary.caveats();
    return summary
        .lines
        .field("ledger", ledgerFile.toString())
        .field("receipt", receiptFile.toString())
        .field(
            "verify",
            "docket verify "
                + Lines.shellWord(
                    Series.of(receipt).isRotated() ? receiptFile.resolveSibling("") : receiptFile))
        .toString();
  }

  private void outcome() {
    Json session = receipt.get("session");
    String outcome;
    if (session.get("recovered").isTrue()) {
      outcome = "recovered after its supervisor died";
    } else if (Series.of(receipt).continues()) {
      outcome = "rotated";
    } else if (session.get("breached") instanceof Json.Text cap) {
      outcome = "reached its cap " + cap.value() + " (exit 42)";
    } else {
      outcome =
          (session.get("interrupted").isTrue() ? "interrupted" : "finished")
              + " (exit "
              + session.get("exit_code").longOr(0)
              + ")";
    }
    lines.format(
        "docket %s: %s, %s s",
        receipt.get("docket_number").textOr(""),
        outcome,
        session.get("duration_seconds").textOr("?"));
  }

  private void spend() {
    boolean quota = totals.get("cost_basis").textOr("").startsWith("quota");
    if (!quota) {
      lines.field("spend", spend(receipt));
    }
    Json calls = receipt.get("model_calls");
    lines.field(
        "calls",
        count(totals, "calls")
            + " billed"
            + also(calls, "denied", "refused")
            + also(calls, "errors", "failed")
            + also(totals, "asserted_calls", "asserted by the agent"));
    lines.field(
        "tokens",
        count(totals, "input_tokens")
            + " in ("
            + count(totals, "cached_input_tokens")
            + " cached), "
            + count(totals, "output_tokens")
            + " out");
    for (Json model : totals.get("by_model").items().stream().limit(MOST_LISTED).toList()) {
      lines.field(
          "model",
          ModelResponse.modelOf(model)
              + ": "
              + Printable.count(model.get("calls").longOr(0), "call")
              + (quota ? "" : ", " + Money.orZero(model.get("cost_usd"))));
    }
    Json cache = receipt.get("cache");
    if (cache.exists()) {
      lines.field(
          "cache",
          Printable.count(cache.get("hits").longOr(0), "hit")
              + (quota ? "" : ", which saved " + Money.orZero(cache.get("saved_usd")))
              + (cache.get("hits_ceiling_reached").isTrue() ? "; its ceiling was reached" : ""));
    }
    Json tools = receipt.get("tools");
    if (tools.get("calls").isTruthy() || tools.get("denied").isTruthy()) {
      lines.field(
          "tools",
          Printable.count(tools.get("calls").longOr(0), "call")
              + byProvenance(tools.get("by_provenance"))
              + also(tools, "failures", "failed")
              + also(tools, "denied", "refused"));
    }
  }

  /** For a segment, says that the other figures are its own, and gives the run's. */
  static void addWholeRun(Lines lines, Json receipt) {
    if (Series.of(receipt).isRotated()) {
      lines.field("run", wholeRun(receipt));
    }
  }

  static String wholeRun(Json receipt) {
    Series.Sum run = Series.through(receipt);
    boolean quota = receipt.get("totals").get("cost_basis").textOr("").startsWith("quota");
    return (quota ? "" : run.usd() + ", ")
        + Printable.count(run.calls(), "call")
        + " and "
        + Printable.count(run.tokens(), "token")
        + " in "
        + Printable.count(Series.of(receipt).number(), "segment")
        + "; the other counts are the last one's";
  }

  private static String byProvenance(Json counts) {
    StringJoiner parts = new StringJoiner(", ", " (", ")").setEmptyValue("");
    Json.object()
        .putAll(counts)
        .forEach(
            (provenance, calls) ->
                parts.add(
                    count(counts, provenance)
                        + " "
                        + (provenance.equals("agent") ? "asserted by the agent" : provenance)));
    return parts.toString();
  }

  /** The dollars spent, beside the cap. */
  static String spend(Json receipt) {
    Json caps = receipt.get("policy").get("document").get("caps");
    Money own = Money.orZero(receipt.get("totals").get("cost_usd"));
    return (Series.of(receipt).isRotated() ? own + " in this segment; the run has spent " : "")
        + Series.through(receipt).usd()
        + (caps.get("max_usd") instanceof Json.Text cap
            ? " of a $" + cap.value() + " cap"
            : receipt.get("policy").get("document").get("pool").isTruthy()
                ? ", from a pool"
                : ", no dollar cap")
        + (receipt.get("disclosures").items().stream()
                .anyMatch(each -> each.get("kind").is(Calls.SUBSCRIPTION))
            ? " (list-price equivalent)"
            : "");
  }

  private void boundary() {
    Boundary boundary = Boundary.of(receipt.get("session"));
    if (boundary != Boundary.COOPERATIVE) {
      List<String> held =
          receipt.get("session").get("host").get("held_keys").items().stream()
              .map(name -> name.textOr(""))
              .toList();
      lines.field(
          "boundary",
          boundary.word()
              + "; Docket held "
              + (held.isEmpty() ? "no key" : String.join(", ", held)));
    }
  }

  /** A cap on model calls shows that the user expected some, whatever else the run did. */
  private boolean isOnlyForTools() {
    Json policy = receipt.get("policy").get("document");
    return Stream.of("calls", "denied")
            .anyMatch(count -> receipt.get("tools").get(count).isTruthy())
        && !policy.get("pool").isTruthy()
        && Stream.of(Caps.USD, Caps.TOKENS, Caps.CALLS)
            .allMatch(cap -> policy.get("caps").get(cap).isNothing());
  }

  private void caveats() {
    Json events = receipt.get("event_counts");
    if (!Series.of(receipt).isRotated()
        && !isOnlyForTools()
        && Stream.of(ModelRequest.TYPE, ModelResponse.TYPE, ModelDenied.TYPE)
            .noneMatch(type -> events.get(type).isTruthy())) {
      lines.field(
          "note",
          Boundary.of(receipt.get("session")) == Boundary.ISOLATED
              ? "No model call reached the gateway, which was the agent's only network."
              : "No model call was metered. If the agent made any, it went round Docket: most"
                  + " likely a provider URL is set in its code or settings, which beats the"
                  + " environment.");
    }
    if (totals.get("usage_estimated_calls").isTruthy()) {
      lines.field(
          "note",
          "The usage of "
              + Printable.count(totals.get("usage_estimated_calls").longOr(0), "call")
              + " is an estimate.");
    }
    List<String> assumed =
        totals.get("assumed_price_models").items().stream()
            .limit(MOST_LISTED)
            .map(model -> model.textOr(""))
            .toList();
    if (!assumed.isEmpty()) {
      lines.field(
          "note",
          "A high price was assumed for "
              + String.join(", ", assumed)
              + ". Give the real one with --prices FILE, or declare the model free with --free"
              + " GLOB.");
    }
    if (receipt.get("findings").isTruthy()) {
      Json first = receipt.get("findings").items().get(0);
      int others = receipt.get("findings").items().size() - 1;
      lines.field(
          "findings",
          first.get("title").textOr("")
              + (others == 0 ? "" : ", and " + Printable.count(others, "other finding"))
              + ". See `docket explain`.");
    }
    List<Json> disclosures = receipt.get("disclosures").items();
    for (Json disclosure : disclosures.stream().limit(MOST_LISTED).toList()) {
      lines.field(
          "note",
          disclosure.get("message").textOr("")
              + (disclosure.get("count").longOr(1) > 1
                  ? " (" + count(disclosure, "count") + " times)"
                  : ""));
    }
    if (disclosures.size() > MOST_LISTED) {
      lines.field(
          "note",
          "The receipt has " + (disclosures.size() - MOST_LISTED) + " more under \"disclosures\".");
    }
  }

  static String count(Json holder, String member) {
    return String.format(Locale.ROOT, "%,d", holder.get(member).longOr(0));
  }

  private static String also(Json holder, String member, String what) {
    return holder.get(member).isTruthy() ? ", " + count(holder, member) + " " + what : "";
  }
}
