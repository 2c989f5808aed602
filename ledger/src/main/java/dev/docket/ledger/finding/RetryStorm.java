package dev.docket.ledger.finding;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.text.Printable;
import java.util.List;

/** Three or more failed calls with no answer between them. */
final class RetryStorm implements Rule {
  private Blame current = new Blame();
  private Blame longest = current;

  @Override
  public void event(Entry event) {
    if (event.is(ModelError.TYPE)) {
      current.add(event.seq(), event.data().get("error").textOr("no cause given"));
      longest = current.count() > longest.count() ? current : longest;
    } else if (event.is(ModelResponse.TYPE) && current.count() > 0) {
      current = new Blame();
    }
  }

  @Override
  public List<Fired> findings() {
    return longest.count() < 3
        ? List.of()
        : List.of(
            longest.fire(
                "retry-storm",
                Finding.Severity.MEDIUM,
                false,
                Printable.count(longest.count(), "call") + " failed in a row",
                "The causes: " + longest.names() + ".",
                "Back off between retries, and do not retry an error that cannot pass."));
  }
}
