package dev.docket.gateway.call;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.ModelRules;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.ModelPrices;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Tariff;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.text.Glob;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the prices for a model on a route, and turns usage into a bill. */
public final class Pricing {
  private static final int MOST_REMEMBERED = 4096;

  private final PriceTable table;
  private final List<Glob> free;
  private final Journal journal;
  private final Clock clock;
  private final Map<Key, ModelPrices> found = new HashMap<>();

  private final Map<Long, Rates> recorded = new HashMap<>();

  private record Key(String route, String requested, String model) {}

  /** A bill and its exact cost. */
  public record Priced(Bill bill, Money cost) {}

  /**
   * Prices by a table.
   *
   * @param free the models that the user declares to cost nothing
   */
  public Pricing(PriceTable table, List<Glob> free, Journal journal, Clock clock) {
    this.table = table;
    this.free = free;
    this.journal = journal;
    this.clock = clock;
  }

  /**
   * The prices of the model that answered. If the table lacks it and it is a dated release of the
   * model that was asked for, that one's apply.
   */
  public ModelPrices of(Route route, String requested, String model) {
    if (found.size() > MOST_REMEMBERED) {
      found.clear();
    }
    return found.computeIfAbsent(
        new Key(route.name(), requested, model),
        key -> {
          if (isFree(route, requested) || isFree(route, model)) {
            return PriceTable.free(model);
          }
          ModelPrices own = table.find(route.vendor().priceLists(), model);
          return own.isAssumed() && ModelPrices.isRelease(model, requested)
              ? table.find(route.vendor().priceLists(), requested).alsoFor(model)
              : own;
        });
  }

  private boolean isFree(Route route, String model) {
    boolean local =
        route.provider().equals(Provider.OLLAMA)
            && route.upstream().origin().isLoopback()
            && !model.endsWith("cloud");
    return local || ModelRules.fits(free, route.name(), model);
  }

  public Instant now() {
    return clock.instant();
  }

  /** Prices a usage at one tariff, which is recorded if it is new. */
  public Priced price(ModelPrices prices, Instant at, Service service, Usage usage) {
    Tariff tariff = prices.tariff(at, service, usage.input());
    long id = journal.tariffId(tariff);
    recorded.put(id, tariff.rates());
    return new Priced(new Bill(usage, id), tariff.rates().cost(usage));
  }

  /** What a call that was just priced would cost a second time. */
  Money costAgain(Bill bill) {
    return new Bill(bill.usage().repeated(), bill.tariff(), bill.parts(), bill.stated())
        .cost(id -> requireNonNull(recorded.get(id)));
  }
}
