package dev.docket.supervisor.pool;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Follows a run's events, to learn all that the run drew from its pool. */
public final class LeaseTrail {
  private @Nullable LeaseEvent last;
  private Money spent = Money.ZERO;

  public void see(String type, Json data) {
    if (type.equals(LeaseEvent.TYPE) && !Asserted.marks(data)) {
      last = LeaseEvent.from(data);
      spent = last.spent();
    } else if (last != null && type.equals(ModelResponse.TYPE)) {
      spent = spent.plus(Money.orZero(data.get("cost_usd")));
    }
  }

  /** States the lease, if there is one, in a further ledger of the run. */
  public void carry(Journal ledger) {
    if (last != null) {
      ledger.append(
          new LeaseEvent("carry", last.store(), last.pool(), last.holder(), spent, last.granted()));
    }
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
