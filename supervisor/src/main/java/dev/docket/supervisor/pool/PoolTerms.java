package dev.docket.supervisor.pool;

import dev.docket.ledger.price.Money;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pool as a policy or a command names it. What is null is taken from the store. */
public record PoolTerms(String name, @Nullable Money max, @Nullable PoolPeriod period) {
  /** Names are in lower case, since some file systems would not keep two spellings apart. */
  public static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]{0,63}");
}
