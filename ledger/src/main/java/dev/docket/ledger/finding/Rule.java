package dev.docket.ledger.finding;

import dev.docket.ledger.chain.Entry;
import java.util.List;

/** Watches a run go by, and says at its end whether it has anything to report. */
interface Rule {
  /** A finding, and the calls that it blames. */
  record Fired(Finding finding, Blame blame) {}

  default void event(Entry event) {}

  default void call(BilledCall call) {}

  List<Fired> findings();
}
