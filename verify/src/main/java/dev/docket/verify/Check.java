package dev.docket.verify;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A family of checks. It sees each event and row go by once, and then gives its verdicts. */
interface Check {
  default void event(Entry event) {}

  /**
   * Sees a row.
   *
   * @param beside the {@code model.response} that has the same place among its kind, if any
   */
  default void row(long index, Json row, @Nullable Entry beside) {}

  /**
   * Gives the verdicts.
   *
   * @param ledger null if no ledger was checked
   */
  void judge(@Nullable LedgerFacts ledger, Verdicts out) throws IOException;
}
