package dev.docket.ledger.finding;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.text.Printable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Calls whose context is at least their model's last one, with none of it read from the provider's
 * cache.
 */
final class CacheMiss implements Rule {
  /** Providers cache no shorter prompt. */
  private static final long SHORTEST_CACHED = 1024;

  private final Map<String, Long> lastInput = new HashMap<>();
  private final Blame blame = new Blame();

  @Override
  public void call(BilledCall call) {
    long input = call.usage().input();
    long repeated = requireNonNullElse(lastInput.put(call.model(), input), 0L);
    if (repeated < SHORTEST_CACHED
        || input < repeated
        || call.usage().get(Item.CACHED_INPUT) > 0
        || call.usage().output() == 0
        || call.estimated()) {
      return;
    }
    blame.add(call.seq(), call.model());
    if (call.prices() != null) {
      Rates rates = call.prices().rates();
      blame.charge(
          call,
          rates.cost(Usage.of(repeated, 0, 0)).minus(rates.cost(Usage.of(repeated, repeated, 0))));
    }
  }

  @Override
  public List<Fired> findings() {
    return blame.count() < 3
        ? List.of()
        : List.of(
            blame.fire(
                "cache-miss",
                Finding.Severity.MEDIUM,
                true,
                Printable.count(blame.count(), "call")
                    + " seem to repeat context with nothing cached",
                "They went to "
                    + blame.names()
                    + ". The amount is what cache reads would have saved.",
                "Keep the start of the prompt the same from call to call, and turn the provider's"
                    + " prompt caching on."));
  }
}
