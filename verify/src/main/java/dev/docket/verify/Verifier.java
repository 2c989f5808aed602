package dev.docket.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a receipt and its ledger side by side, in bounded memory, and runs every check in order.
 */
public final class Verifier {
  private final List<Check> checks;
  private final ReceiptFile.Rows rows;
  private long index;

  private Verifier(List<Check> checks, ReceiptFile.Rows rows) {
    this.checks = checks;
    this.rows = rows;
  }

  /**
   * Verifies a receipt against the ledger found for it, if one is.
   *
   * @throws MalformedJsonException if either file is refused before any check
   */
  public static Report verify(Path receipt, Trust trust) throws IOException {
    return verify(receipt, null, trust);
  }

  /**
   * The same, with the ledger named, or null to find it.
   *
   * @throws MalformedJsonException if either file is refused before any check
   */
  public static Report verify(Path receipt, @Nullable Path ledger, Trust trust) throws IOException {
    try {
      return ReceiptFile.read(
          receipt,
          file -> check(file, LedgerSearch.unless(ledger).find(receipt, file.summary()), trust));
    } catch (OutOfMemoryError e) {
      // Each value is bounded, but a ledger can name more models and tools than any heap holds.
      throw new MalformedJsonException("it names more distinct things than fit in memory");
    }
  }

  /**
   * Verifies a receipt against the given ledger, or alone.
   *
   * @throws MalformedJsonException if either file is refused before any check
   */
  public static Report check(ReceiptFile file, @Nullable Path ledger, Trust trust)
      throws IOException {
    return check(file, ledger, trust, event -> {});
  }

  /** The same, showing each event to an observer on the way. */
  static Report check(
      ReceiptFile file, @Nullable Path ledger, Trust trust, Consumer<Entry> observer)
      throws IOException {
    Json receipt = file.summary();
    Verdicts verdicts = new Verdicts();
    if (!(receipt instanceof JsonObject)) {
      verdicts.fail("receipt-format", "the document is not a JSON object");
      return new Report(receipt, null, verdicts.list());
    }
    RowPrices prices = new RowPrices(receipt);
    List<Check> checks =
        List.of(
            new Shape(receipt),
            new Chain(receipt, ledger),
            new RowBinding(receipt, ledger),
            new Costs(receipt, prices),
            new LatencySummary(receipt),
            new CacheSavings(receipt, prices),
            new CacheLedger(receipt),
            new Attestation(file, trust),
            new Candour(receipt),
            new Digests(receipt),
            new Derivation(receipt),
            new RequiredBoundary(trust.boundary()),
            new PriceSource(receipt, prices, trust.prices()));
    LedgerFacts facts;
    try (ReceiptFile.Rows rows = file.rows()) {
      facts = new Verifier(checks, rows).read(ledger, observer);
    }
    for (Check check : checks) {
      check.judge(facts, verdicts);
    }
    return new Report(receipt, ledger, verdicts.list());
  }

  private @Nullable LedgerFacts read(@Nullable Path ledger, Consumer<Entry> observer)
      throws IOException {
    LedgerFacts facts =
        ledger == null ? null : LedgerReader.read(ledger, observer.andThen(this::event));
    boolean more = true;
    while (more) {
      more = nextRow(null);
    }
    return facts;
  }

  private void event(Entry event) {
    for (Check check : checks) {
      check.event(event);
    }
    if (event.is(ModelResponse.TYPE)) {
      nextRow(event);
    }
  }

  @CanIgnoreReturnValue
  private boolean nextRow(@Nullable Entry beside) {
    Json row = rows.next();
    if (row == null) {
      return false;
    }
    for (Check check : checks) {
      check.row(index, row, beside);
    }
    index++;
    return true;
  }
}
