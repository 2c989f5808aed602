package dev.docket.verify;

import dev.docket.ledger.finding.Findings;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.HeldFile;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A run as reports see it: verified, with its findings worked out afresh in the same pass, since no
 * check vouches for the ones in a receipt.
 *
 * @param receipt its summary; with no ledger at hand, the findings are the receipt's own
 * @param attributed what the findings account for together; null with no ledger
 */
public record Examined(Path file, JsonObject receipt, Report report, @Nullable Money attributed) {
  /**
   * Verifies and analyses a run.
   *
   * @throws BadInputException if a file is refused before any check
   */
  public static Examined of(Path file, LedgerSearch.Finder ledger) throws IOException {
    try (HeldFile held = HeldFile.open(file)) {
      return of(held, ledger);
    }
  }

  /** The same, for a caller that will read the receipt's bytes again. */
  public static Examined of(HeldFile file, LedgerSearch.Finder ledger) throws IOException {
    try {
      return ReceiptFile.read(
          file, receipt -> examine(receipt, ledger.find(file.path(), receipt.summary())));
    } catch (MalformedJsonException e) {
      throw new BadInputException(
          file.path()
              + " does not verify, and cannot be read: "
              + Printable.shorten(e.reason(), 300));
    }
  }

  private static Examined examine(ReceiptFile receipt, @Nullable Path ledger) throws IOException {
    Findings findings = new Findings();
    Path file = receipt.path();
    findings.priceBy(receipt.summary());
    Report report = Verifier.check(receipt, ledger, Trust.NOTHING, findings);
    JsonObject summary = Json.object().putAll(receipt.summary());
    // A ledger that is not this receipt's says nothing about this run.
    boolean own =
        report.checks().stream()
            .anyMatch(
                check ->
                    check.name().equals("ledger-file-digest")
                        && check.status() == Verdict.Status.PASS);
    return own
        ? new Examined(
            file, summary.put("findings", findings.toJson()), report, findings.attributed())
        : new Examined(file, summary, report, null);
  }

  /** What a reader must be told before anything else; null if it verifies. */
  public @Nullable String warning() {
    return report.failures().stream()
        .findFirst()
        .map(
            check ->
                report.headline()
                    + ": "
                    + check.name()
                    + ": "
                    + check.detail()
                    + ". Do not rely on its figures.")
        .orElse(null);
  }

  public JsonObject explanation() {
    return Json.object()
        .put("attributed_usd", attributed == null ? null : attributed.spelled())
        .put("cost_usd", receipt.get("totals").get("cost_usd").or(Json.NULL))
        .put("docket_number", receipt.get("docket_number").or(Json.NULL))
        .put("findings", new Json.Array(receipt.get("findings").items()))
        .put("verdict", report.headline())
        .put("verified", report.ok());
  }
}
