package dev.docket.gateway.admission;

import dev.docket.ledger.price.Money;
import org.jspecify.annotations.Nullable;

/** What calls draw on. Admission queues them; the budget only says how much room there is. */
public interface Budget {
  /**
   * Room under each cap; null where there is no cap. It is negative past a cap.
   *
   * @param calls how many more calls may start
   */
  record Room(@Nullable Money usd, @Nullable Long tokens, @Nullable Long calls) {
    /** The first cap under which nothing is left, if any. */
    public @Nullable String exhausted() {
      if (usd != null && !usd.exceeds(Money.ZERO)) {
        return Caps.USD;
      }
      return tokens != null && tokens <= 0
          ? Caps.TOKENS
          : calls != null && calls <= 0 ? Caps.CALLS : null;
    }

    /** The first cap under which a spend does not fit, if any. */
    public @Nullable String tooSmallFor(Spend spend) {
      return usd != null && spend.usd().exceeds(usd)
          ? Caps.USD
          : tokens != null && spend.tokens() > tokens ? Caps.TOKENS : null;
    }
  }

  /** The room that settled calls have left. */
  Room unspent();

  /** The room that would be left if every call in flight cost all that it holds. */
  Room unheld();

  /** Counts a call, and sets its worst case aside. */
  void hold(Spend worstCase);

  /** Replaces a hold by what the call really cost. */
  void settle(Spend held, Spend cost);

  Spend spent();

  Spend held();

  long calls();
}
