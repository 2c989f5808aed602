package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.Totals;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import org.jspecify.annotations.Nullable;

/** Each row's cost follows from the embedded prices, and the totals follow from the rows. */
final class Costs implements Check {
  private static final String RECOMPUTATION = "cost-recomputation";

  private final Json receipt;
  private final RowPrices prices;
  private final Totals stated = new Totals();
  private Money recomputed = Money.ZERO;
  private long providerStated;
  private @Nullable String unusable;
  private @Nullable String mismatch;

  Costs(Json receipt, RowPrices prices) {
    this.receipt = receipt;
    this.prices = prices;
    this.unusable = prices.unusable();
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    if (unusable != null) {
      return;
    }
    try {
      Usage usage = prices.usage(row);
      Money cost = prices.cost(row, usage, false);
      Json claim = row.get("cost_usd");
      Money claimed = Money.from(claim);
      boolean agrees =
          claim.isNothing() || claim.is("") || (cost.equals(claimed) && !cost.exceeds(Money.MOST));
      if (!agrees && mismatch == null) {
        mismatch =
            "usage row "
                + index
                + " says "
                + Verdicts.show(claim)
                + ", but its tokens cost "
                + cost.spelled();
      }
      recomputed = recomputed.plus(cost);
      providerStated += row.get("stated_cost_usd").exists() ? 1 : 0;
      stated.add(ModelResponse.modelOf(row), usage, requireNonNullElse(claimed, Money.ZERO), row);
    } catch (BadInputException e) {
      unusable = "usage row " + index + ": " + e.getMessage();
    }
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    if (!Shape.has(receipt, "price_table", out)) {
      return;
    }
    String exception =
        providerStated == 0
            ? ""
            : ", of which " + providerStated + " at the charge that the provider stated";
    out.judge(
        RECOMPUTATION,
        unusable != null ? unusable : mismatch,
        "%s priced again%s",
        Printable.count(stated.calls(), "call"),
        exception);
    if (unusable == null && Shape.has(receipt, "totals", out)) {
      new TotalsOfRows(receipt.get("totals"), stated, out).judge(recomputed, prices.assumed());
    }
  }
}
