package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a verification.
 *
 * @param receipt the receipt without its rows
 * @param ledger the ledger that was checked, if any was
 */
public record Report(Json receipt, @Nullable Path ledger, List<Verdict> checks) {
  public boolean ok() {
    return failures().isEmpty();
  }

  public List<Verdict> failures() {
    return checks.stream().filter(check -> check.status() == Verdict.Status.FAIL).toList();
  }

  /** The verdict, with whatever narrows it. */
  public String headline() {
    List<String> limits = new ArrayList<>();
    if (ledger == null) {
      limits.add("receipt only: no ledger was checked");
    }
    if (receipt.get("session").get("recovered").isTrue()) {
      limits.add("recovered: the run's supervisor died, so the ledger may have been cut short");
    }
    String number =
        Printable.shorten(receipt.get("docket_number").textOr("(no docket number)"), 80);
    return (ok() ? "VERIFIED  " : "NOT VERIFIED  ")
        + number
        + (limits.isEmpty() ? "" : "  (" + String.join("; ", limits) + ")");
  }

  public JsonObject toJson() {
    String number = receipt.get("docket_number").text();

    return Json.object()
        .put("checks", Json.array(checks, Verdict::toJson))
        .put("docket_number", number)
        .put("failures", Json.array(failures(), Verdict::toJson))
        .put("ledger", ledger == null ? null : ledger.toString())
        .put("ok", ok())
        .put("receipt", number)
        .put("verdict", headline());
  }
}
