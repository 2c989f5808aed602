package dev.docket.gateway.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.RecordedJournal;
import dev.docket.ledger.event.CapExceeded;
import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class AdmissionTest {
  private static final class Simulation {
    final Random random;
    final RecordedJournal journal = new RecordedJournal();
    final Admission admission;
    final List<Caller> flying = new ArrayList<>();
    final List<Integer> order = new ArrayList<>();
    final List<Long> spentAtRefusal = new ArrayList<>();
    long dearest;

    Simulation(long seed, long cap, boolean hard) {
      random = new Random(seed);
      Caps caps = new Caps(null, cap, null, new BigDecimal("0.8"), true, hard, false);
      admission = new Admission(caps, new RunBudget(caps), journal);
      int parallel = 1 + random.nextInt(64);
      for (int next = 0; next < 500 || !flying.isEmpty(); ) {
        if (next < 500 && (flying.isEmpty() || random.nextInt(parallel + 1) > 0)) {
          admission.apply(new Caller(next++, 1 + random.nextInt(20), 1 + random.nextInt(200)));
        } else {
          Caller done = flying.remove(random.nextInt(flying.size()));
          long cost = done.input + random.nextInt((int) done.limit + 1);
          dearest = Math.max(dearest, cost);
          admission.settle(done.worstCase(), new Spend(Money.ZERO, cost));
        }
      }
    }

    final class Caller implements Applicant {
      final int id;
      final long input;
      long limit;

      Caller(int id, long input, long limit) {
        this.id = id;
        this.input = input;
        this.limit = limit;
      }

      @Override
      public Spend worstCase() {
        return new Spend(Money.ZERO, input + limit);
      }

      @Override
      public void shrinkTo(Budget.Room room) {
        limit = Math.max(1, Math.min(limit, room.tokens() - input));
      }

      @Override
      public void admitted() {
        order.add(id);
        flying.add(this);
      }

      @Override
      public void refused(Refusal refusal) {
        order.add(id);
        spentAtRefusal.add(admission.spent().tokens());
      }
    }
  }

  @Property(seed = "6", tries = 300)
  void atMostOneCallCrossesAndNoneIsRefusedBeforeTheCapIsSpent(
      @ForAll long seed, @ForAll @LongRange(max = 10_000) long cap) {
    Simulation run = new Simulation(seed, cap, false);
    assertThat(run.admission.spent().tokens()).isBetween(cap, cap + Math.max(0, run.dearest - 1));
    assertThat(run.spentAtRefusal).isNotEmpty().allMatch(spent -> spent >= cap);
    assertThat(run.order).hasSize(500).isSorted();
    assertThat(run.journal.types).containsOnlyOnce(CapExceeded.TYPE);
  }

  @Property(seed = "7", tries = 300)
  void aHardCapIsNeverExceededAndIsNearlyUsedUp(
      @ForAll long seed, @ForAll @LongRange(max = 10_000) long cap) {
    Simulation run = new Simulation(seed, cap, true);
    assertThat(run.admission.spent().tokens()).isBetween(cap - 20, cap);
    assertThat(run.order).hasSize(500).isSorted();
  }
}
