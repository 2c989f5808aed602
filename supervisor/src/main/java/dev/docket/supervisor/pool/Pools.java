package dev.docket.supervisor.pool;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.ledger.text.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pools of one store. Each operation is one atomic change, and can be repeated safely. */
public final class Pools implements AutoCloseable {
  static final String LOCAL = "local";
  private static final int MOST_SLIPS = 2;

  private final PoolStore store;
  private final String address;
  private final String description;

  /**
   * Touches nothing yet.
   *
   * @param address null for the user's Docket directory
   * @param secrets learns the password
   */
  public Pools(@Nullable StoreAddress address, Map<String, String> environment, Secrets secrets) {
    if (address == null) {
      DocketDirectory user = DocketDirectory.ofUser(environment);
      this.store = new LocalStore(user);
      this.address = LOCAL;
      this.description = user.root().toString();
    } else {
      String password = address.password(environment);
      secrets.add(requireNonNullElse(password, ""));
      this.store = new PostgresStore(address, password);
      this.address = address.toString();
      this.description = this.address;
    }
  }

  /** Where the store is, as events name it. */
  String address() {
    return address;
  }

  public List<String> names() throws IOException {
    try {
      return store.names();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /**
   * Finds a pool, or creates it if the terms are whole.
   *
   * @throws BadInputException if there is none, or it has other terms: an old copy of a policy must
   *     not raise a budget that has been lowered
   */
  Balance join(PoolTerms terms) throws IOException {
    return change(
        terms,
        pool -> {
          Money max = requireNonNullElse(terms.max(), pool.max);
          PoolPeriod period = requireNonNullElse(terms.period(), pool.period);
          if (!max.equals(pool.max) || period != pool.period) {
            throw new BadInputException(
                String.format(
                    "the pool %s allows %s a %s, but this policy says %s a %s; change the policy,"
                        + " or the pool with `docket pool %s --max-usd %s --period %s%s`",
                    pool.name,
                    pool.max,
                    pool.period,
                    max,
                    period,
                    pool.name,
                    max.usd().toPlainString(),
                    period,
                    address.equals(LOCAL) ? "" : " -p POLICY"));
          }
          return pool.balance();
        });
  }

  /** Creates a pool, or changes the terms that are given. What was spent stays counted. */
  public void define(PoolTerms terms) throws IOException {
    change(
        terms,
        pool -> {
          pool.max = requireNonNullElse(terms.max(), pool.max);
          pool.period = requireNonNullElse(terms.period(), pool.period);
          return pool;
        });
  }

  /** A pool's balance, with the leases that count against it. */
  public JsonObject describe(String name) throws IOException {
    return change(
        name,
        pool ->
            pool.balance()
                .toJson()
                .put(
                    "leases",
                    Json.array(
                        pool.leases.entrySet().stream()
                            .filter(entry -> pool.isCurrent(entry.getValue()))
                            .filter(entry -> entry.getValue().slice().exceeds(Money.ZERO))
                            .toList(),
                        entry -> describe(pool, entry.getKey(), entry.getValue()))));
  }

  private static JsonObject describe(Pool pool, String holder, Lease lease) {
    return Json.object()
        .put("run", holder)
        .put("spent_usd", lease.spent().spelled())
        .put("leased_usd", lease.slice().spelled())
        .put("last_seen", lease.seen().truncatedTo(ChronoUnit.SECONDS).toString())
        .put("silent", pool.isSilent(lease));
  }

  /** Settles a silent run at what an operator says it spent, or else at its whole slice. */
  public void settle(String name, String holder, @Nullable Money spent) throws IOException {
    change(
        name,
        pool -> {
          pool.settle(holder, spent);
          return pool;
        });
  }

  Grant claim(String name, Claim claim) throws IOException {
    return change(name, pool -> pool.claim(claim));
  }

  @CanIgnoreReturnValue
  Balance end(String name, String holder, Money spent) throws IOException {
    return change(
        name,
        pool -> {
          pool.end(holder, spent);
          return pool.balance();
        });
  }

  @CanIgnoreReturnValue
  private <T> T change(String name, Function<Pool, T> work) throws IOException {
    return change(new PoolTerms(name, null, null), work);
  }

  @CanIgnoreReturnValue
  private <T> T change(PoolTerms terms, Function<Pool, T> work) throws IOException {
    AtomicReference<T> result = new AtomicReference<>();
    try {
      store.change(
          terms.name(),
          (stored, time) -> {
            Instant now = time.truncatedTo(ChronoUnit.MILLIS);
            Pool pool =
                stored == null ? create(terms, now) : PoolDocument.read(terms.name(), stored, now);
            result.set(work.apply(pool));
            String changed = PoolDocument.write(pool);
            return changed.equals(stored) ? null : changed;
          });
    } catch (NoSuchPool e) {
      String similar = similar(terms.name());
      throw new BadInputException(
          String.format(
              "there is no pool %s in %s%s give both max_usd and period under [pool], or create it"
                  + " with `docket pool %s --max-usd AMOUNT --period day|week|month`",
              terms.name(),
              description,
              similar.isEmpty() ? ";" : similar + " If not,",
              terms.name()));
    } catch (IOException e) {
      throw unusable(e);
    }
    return requireNonNull(result.get());
  }

  /** A clause with the name of a pool that is spelled nearly so, if there is one. */
  private String similar(String name) throws IOException {
    return Spelling.suggest(
        name,
        names().stream().filter(other -> Spelling.distance(name, other) <= MOST_SLIPS).toList());
  }

  private static final class NoSuchPool extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static Pool create(PoolTerms terms, Instant now) {
    if (terms.max() == null || terms.period() == null) {
      throw new NoSuchPool();
    }
    return new Pool(terms.name(), terms.max(), terms.period(), now);
  }

  private IOException unusable(IOException e) {
    return new IOException(
        "cannot use the pool store " + description + ": " + BadInputException.cause(e), e);
  }

  /** Lets go of the connection. A later operation opens another. */
  @Override
  public void close() {
    store.rest();
  }
}
