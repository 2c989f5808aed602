package dev.docket.supervisor.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.price.Money;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolTest {
  private static final Instant SUNDAY_NIGHT = Instant.parse("2027-01-31T23:59:59Z");
  private static final Money MAX = Money.of("10");

  private static Claim claim(String spent, String wanted) {
    return new Claim(
        "a", Money.of(spent), Money.ZERO, Money.ZERO, Money.of(wanted), Money.ZERO, false);
  }

  private static Pool later(Pool pool, Instant now) throws IOException {
    return PoolDocument.read(pool.name, PoolDocument.write(pool), now);
  }

  @Test
  void leasesEndWithTheirPeriodAndWhatTheyPaidForStaysInIt() throws IOException {
    for (PoolPeriod period : PoolPeriod.values()) {
      Pool old = new Pool("p", MAX, period, SUNDAY_NIGHT);
      old.claim(claim("1", "4"));
      assertThat(old.balance().left()).isEqualTo(Money.of("6"));
      Pool fresh = later(old, SUNDAY_NIGHT.plusSeconds(1));
      assertThat(fresh.balance().left()).isEqualTo(MAX);
      fresh.claim(claim("4.5", "4.5"));
      assertThat(fresh.balance().spent()).isEqualTo(Money.of("0.5"));
      // A clock that is put back finds the old period as it was left.
      assertThat(later(fresh, SUNDAY_NIGHT).balance().spent()).isEqualTo(Money.of("4"));
    }
  }

  @Test
  void aRepeatedReportOrEndCountsOnce() {
    Pool pool = new Pool("p", MAX, PoolPeriod.DAY, SUNDAY_NIGHT);
    pool.claim(claim("1", "2"));
    pool.claim(claim("1", "2"));
    pool.end("a", Money.of("1.5"));
    pool.end("a", Money.of("1.5"));
    assertThat(pool.balance().left()).isEqualTo(Money.of("8.5"));
  }

  @Test
  void anOperatorCannotSettleARunThatReports() throws IOException {
    Pool pool = new Pool("p", MAX, PoolPeriod.DAY, SUNDAY_NIGHT.minusSeconds(60));
    pool.claim(claim("1", "3"));
    assertThatThrownBy(() -> pool.settle("a", null)).hasMessageContaining("may still be going");
    Pool silent = later(pool, SUNDAY_NIGHT);
    assertThatThrownBy(() -> silent.settle("a", Money.ZERO)).hasMessageContaining("$1.00 already");
    silent.settle("a", null);
    assertThat(silent.balance().spent()).isEqualTo(Money.of("3"));
  }

  /** A run whose reports and answers are delayed or lost. */
  private static final class Runner {
    final Slice slice;
    final Deque<Money> holds = new ArrayDeque<>();
    Claim sent;
    Grant answer;

    Runner(boolean hard) {
      slice = new Slice(hard);
    }

    void step(String name, Pool pool, Random random) {
      Money worst = Money.of("0.01").times(1 + random.nextInt(50));
      int move = random.nextInt(20);
      if (move < 8 && slice.covers(worst)) {
        slice.hold(worst);
        holds.add(worst);
      } else if (move < 12 && !holds.isEmpty()) {
        Money hold = holds.remove();
        slice.settle(hold, random.nextBoolean() ? hold : Amounts.part(hold, 3));
      } else if (move == 12) {
        sent = null;
        answer = null;
      } else if (sent == null) {
        boolean wanting = random.nextInt(5) > 0;
        slice.expect(worst.times(random.nextInt(8)));
        if (!wanting) {
          slice.giveUp();
        }
        sent = slice.claim(name, MAX, wanting, wanting ? worst : null);
      } else if (answer == null) {
        answer = pool.claim(sent);
      } else {
        slice.accept(sent, answer);
        sent = null;
        answer = null;
      }
    }
  }

  @Test
  void theBoundHoldsWhateverIsDelayedOrLost() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      boolean hard = seed % 2 == 0;
      Pool pool = new Pool("p", MAX, PoolPeriod.DAY, SUNDAY_NIGHT);
      List<Runner> runs = Stream.generate(() -> new Runner(hard)).limit(1 + seed % 5).toList();
      for (int step = 0; step < 4000; step++) {
        int which = random.nextInt(runs.size());
        runs.get(which).step("run" + which, pool, random);
      }
      Money total =
          runs.stream()
              .map(run -> run.holds.stream().reduce(run.slice.spent(), Money::plus))
              .reduce(Money.ZERO, Money::plus);
      assertThat(total)
          .as("seed %d", seed)
          .isBetween(Money.of("9.5"), MAX.plus(Money.of("0.5").times(hard ? 0 : runs.size())));
    }
  }

  @Test
  void anAddressNeverShowsItsPassword() {
    for (String url :
        List.of(
            "postgresql://me:p@ss+w%2Fd@DB/app",
            " postgres://me@db:5432/app?password=p@ss+w/d ",
            "jdbc:postgresql://db/app?user=me&password=p%40ss%2Bw%2Fd")) {
      StoreAddress address = new StoreAddress(url);
      assertThat(address.password(Map.of())).isEqualTo("p@ss+w/d");
      assertThat(address).hasToString("postgresql://db:5432/app?user=me");
    }
    for (String url :
        List.of(
            "postgresql://me:12/hunter@db/app",
            "mysql://me:hunter@db",
            "postgresql://db/app?hunter",
            "postgresql://me:hunter%@db")) {
      assertThatThrownBy(() -> new StoreAddress(url))
          .isInstanceOf(BadInputException.class)
          .hasMessageNotContaining("hunter");
    }
  }
}
