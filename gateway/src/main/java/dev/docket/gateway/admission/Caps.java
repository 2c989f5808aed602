package dev.docket.gateway.admission;

import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a run may spend. A null cap is no cap.
 *
 * @param warnAt the share of a cap at which to warn, from 0 to 1
 * @param kill whether crossing a cap stops the run, rather than only refusing further calls
 * @param hard whether a call goes only if its worst case fits
 * @param pooled whether the run also draws on a {@link SharedBudget}
 */
public record Caps(
    @Nullable Money maxUsd,
    @Nullable Long maxTokens,
    @Nullable Long maxCalls,
    BigDecimal warnAt,
    boolean kill,
    boolean hard,
    boolean pooled) {
  public static final String USD = "max_usd";
  public static final String TOKENS = "max_tokens";
  public static final String CALLS = "max_model_calls";
  public static final String WALL = "max_wall_seconds";

  /** Whether a call must be metered for the caps to mean anything. */
  public boolean needMetering() {
    return limitUsd() || maxTokens != null;
  }

  /** Whether anything limits the run's dollars. */
  public boolean limitUsd() {
    return maxUsd != null || pooled;
  }
}
