package dev.docket.supervisor.report;

import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A run in progress, in a few lines. */
public final class LiveMeter {
  private static final int BAR = 30;

  private LiveMeter() {}

  public static String of(Json facts, String state) {
    Json totals = facts.get("totals");
    Json calls = facts.get("model_calls");
    Lines lines = new Lines().format("docket %s: %s", facts.get("docket_number").textOr(""), state);
    if (!totals.get("cost_basis").textOr("").startsWith("quota")) {
      lines.field(
          "spend",
          RunSummary.spend(facts)
              + bar(
                  Series.through(facts).usd(),
                  Money.from(facts.get("policy").get("document").get("caps").get("max_usd"))));
    }
    lines.field(
        "calls",
        RunSummary.count(totals, "calls")
            + " billed, "
            + RunSummary.count(calls, "denied")
            + " refused, "
            + RunSummary.count(calls, "errors")
            + " failed");
    lines.field(
        "tokens",
        RunSummary.count(totals, "input_tokens")
            + " in, "
            + RunSummary.count(totals, "output_tokens")
            + " out");
    lines.field("tools", Printable.count(facts.get("tools").get("calls").longOr(0), "call"));
    totals.get("by_model").items().stream()
        .limit(3)
        .forEach(
            model ->
                lines.field(
                    "model",
                    Printable.shorten(ModelResponse.modelOf(model), 50)
                        + ": "
                        + Printable.count(model.get("calls").longOr(0), "call")));
    RunSummary.addWholeRun(lines, facts);
    return lines.toString();
  }

  private static String bar(Money spent, @Nullable Money cap) {
    if (cap == null || !cap.exceeds(Money.ZERO)) {
      return "";
    }
    int filled =
        spent
            .usd()
            .multiply(BigDecimal.valueOf(BAR))
            .divide(cap.usd(), 0, RoundingMode.DOWN)
            .max(BigDecimal.ZERO)
            .min(BigDecimal.valueOf(BAR))
            .intValue();
    return "  [" + "#".repeat(filled) + ".".repeat(BAR - filled) + "]";
  }
}
