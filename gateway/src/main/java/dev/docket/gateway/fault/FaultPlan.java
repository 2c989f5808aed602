package dev.docket.gateway.fault;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Draws each call's faults. The same seed gives the same faults to the same sequence of calls. */
public final class FaultPlan {
  private final List<Fault> faults;
  private final SplittableRandom random;
  private final Journal journal;

  /** What to inject, as the user wrote it. */
  public record Settings(String specification, long seed) {}

  private record Injected(long call, Set<Fault.Kind> kinds) implements Event {
    @Override
    public String type() {
      return "x-docket.fault";
    }

    @Override
    public JsonObject data() {
      return Json.object()
          .put("call", call)
          .put("faults", Json.array(kinds, kind -> Json.of(kind.toString())));
    }
  }

  /** Starts injecting, and marks the run as a test. */
  public FaultPlan(Settings settings, Journal journal) {
    this.faults = Fault.parse(settings.specification());
    this.random = new SplittableRandom(settings.seed());
    this.journal = journal;
    journal.append(
        new Operations(
            "fault_injection",
            Json.object().put("seed", settings.seed()).put("spec", settings.specification())));
    journal.append(
        new Disclosure(
            "fault-injection",
            "Faults were injected on purpose ("
                + settings.specification()
                + ", seed "
                + settings.seed()
                + "), so this run was a test."));
  }

  /** The faults that strike a call, which are recorded. */
  public Map<Fault.Kind, Fault> draw(long call) {
    Map<Fault.Kind, Fault> struck = new EnumMap<>(Fault.Kind.class);
    for (Fault fault : faults) {
      if (random.nextDouble() < fault.probability()) {
        struck.putIfAbsent(fault.kind(), fault);
      }
    }
    if (!struck.isEmpty()) {
      journal.append(new Injected(call, struck.keySet()));
    }
    return struck;
  }
}
