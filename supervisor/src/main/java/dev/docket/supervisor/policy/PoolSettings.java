package dev.docket.supervisor.policy;

import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.pool.Drawing;
import dev.docket.supervisor.pool.PoolPeriod;
import dev.docket.supervisor.pool.PoolTerms;
import dev.docket.supervisor.pool.Pools;
import dev.docket.supervisor.pool.StoreAddress;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of the {@code [pool]} keys, and the pool that a policy names. */
public final class PoolSettings {
  public static final Kind<String> NAME =
      new Kind<>(
          "a name of up to 64 letters, digits, dots, dashes or underscores",
          value -> {
            String name = value.textOr("").strip().toLowerCase(Locale.ROOT);
            return PoolTerms.NAME.matcher(name).matches() ? name : null;
          },
          Json::of);

  public static final Kind<PoolPeriod> PERIOD =
      new Kind<>(
          "day, week or month",
          value -> PoolPeriod.named(Kind.oneOf("day", "week", "month").parse(value)),
          period -> Json.of(period.toString()));

  public static final Kind<StoreAddress> STORE =
      new Kind<>(
          "a PostgreSQL URL",
          value -> new StoreAddress(value.textOr("")),
          address -> Json.of(address.toString()));

  private PoolSettings() {}

  /**
   * Finds the policy's pool, if it names one.
   *
   * @throws BadInputException if the run cannot draw on it
   */
  public static @Nullable Drawing drawing(
      Policy policy, DocketDirectory directory, Map<String, String> environment, Secrets secrets) {
    String name = policy.find(Keys.POOL);
    if (name == null) {
      return null;
    } else if (name.equals(environment.get(Drawing.VARIABLE))
        && environment.containsKey(Ticket.URL_VARIABLE)) {
      throw new BadInputException(
          "this is inside a run that draws on the pool "
              + name
              + " already, so each call would count twice; name the pool for the outer run only");
    }
    return new Drawing(
        new Pools(policy.find(Keys.POOL_STORE), environment, secrets),
        new PoolTerms(name, policy.find(Keys.POOL_MAX_USD), policy.find(Keys.POOL_PERIOD)),
        policy.get(Keys.HARD),
        directory);
  }
}
