package dev.docket.ledger.finding;

import dev.docket.ledger.price.Item;
import dev.docket.ledger.text.Printable;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** A rule that fires if any billed call fits it, and accounts for the cost of those that do. */
record CallRule(Predicate<BilledCall> fits, Function<Blame, Fired> finding, Blame blame)
    implements Rule {
  private static final BigDecimal PREMIUM_RATE = BigDecimal.valueOf(5);

  static Rule fatContext() {
    return new CallRule(
        call -> call.usage().input() >= 100_000,
        blame ->
            blame.fire(
                "fat-context",
                Finding.Severity.MEDIUM,
                false,
                Printable.count(blame.count(), "call") + " with 100,000 or more input tokens",
                "They went to " + blame.names() + ".",
                "Compact the conversation, or retrieve only what the step needs."),
        new Blame());
  }

  static Rule estimatedUsage() {
    return new CallRule(
        call -> call.estimated() || (call.prices() != null && call.prices().assumed()),
        blame ->
            blame.fire(
                "estimated-usage",
                Finding.Severity.MEDIUM,
                false,
                "The cost of " + Printable.count(blame.count(), "call") + " is a guess",
                "The usage was estimated, or the price assumed, for " + blame.names() + ".",
                "Give missing prices with --prices, and look for cut streams in the ledger's"
                    + " usage_note."),
        new Blame());
  }

  static Rule premiumForSmallCalls() {
    return new CallRule(
        call ->
            call.usage().input() < 2000
                && call.usage().output() < 500
                && call.prices() != null
                && !call.prices().assumed()
                && call.prices().rates().of(Item.INPUT).compareTo(PREMIUM_RATE) >= 0,
        blame ->
            blame.fire(
                "premium-for-small-calls",
                Finding.Severity.LOW,
                true,
                Printable.count(blame.count(), "small call") + " on a premium model",
                "Under 2,000 tokens in and 500 out, on " + blame.names() + ".",
                "Try a smaller model for short steps."),
        new Blame());
  }

  @Override
  public void call(BilledCall call) {
    if (fits.test(call)) {
      blame.add(call.seq(), call.model());
      blame.charge(call, call.cost());
    }
  }

  @Override
  public List<Fired> findings() {
    return blame.count() == 0 ? List.of() : List.of(finding.apply(blame));
  }
}
