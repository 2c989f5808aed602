package dev.docket.supervisor.pool;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Follows a dead run's ledger, to learn all that the run drew from its pool. */
public final class LeaseTrail {
  private @Nullable LeaseEvent last;
  private Money spent = Money.ZERO;

  public void see(Entry event) {
    if (event.is(LeaseEvent.TYPE)) {
      last = LeaseEvent.from(event.data());
      spent = last.spent();
    } else if (event.is(ModelResponse.TYPE)) {
      add(Money.orZero(event.data().get("cost_usd")));
    }
  }

  /** Adds a call that is billed now. */
  public void add(Money cost) {
    spent = spent.plus(cost.rounded());
  }

  /** Ends the lease in the ledger, if there is one, and leaves the figure for the pool. */
  public void end(Journal ledger, DocketDirectory directory) throws IOException {
    if (last != null) {
      LeaseEvent end = last.endingAt(spent);
      new Settlements(directory).add(end);
      ledger.append(end);
    }
  }
}
