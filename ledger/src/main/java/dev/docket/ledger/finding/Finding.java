package dev.docket.ledger.finding;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something about a run that is worth a person's attention.
 *
 * @param heuristic whether it is a guess, rather than a fact of the ledger
 * @param impact the spend that it accounts for, if it accounts for any
 * @param evidence the first few events that it rests on
 */
public record Finding(
    String rule,
    Severity severity,
    boolean heuristic,
    String title,
    String detail,
    @Nullable Money impact,
    List<Long> evidence,
    String remedy) {
  /** The most serious first. */
  public enum Severity {
    CRITICAL,
    HIGH,
    MEDIUM,
    LOW
  }

  public JsonObject toJson() {
    return Json.object()
        .put("confidence", heuristic ? "heuristic" : "deterministic")
        .put("detail", detail)
        .put("evidence", Json.array(evidence, seq -> Json.of(seq.longValue())))
        .put("remedy", remedy)
        .put("rule", rule)
        .put("severity", severity.name().toLowerCase(Locale.ROOT))
        .put("title", title)
        .put("usd_impact", impact == null ? null : impact.toString());
  }
}
