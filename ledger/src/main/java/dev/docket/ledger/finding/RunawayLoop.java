package dev.docket.ledger.finding;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.ModelRequest;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.text.Printable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The same request six times or more, however many others came between. */
final class RunawayLoop implements Rule {
  private static final int REPEATS = 6;
  private static final int MOST_WATCHED = 8192;
  private static final int MOST_LOOPS = 1000;
  private static final int MOST_REPORTED = 5;

  /** Requests that may yet become loops, the one seen longest ago first. */
  private final Map<String, Group> watched = new LinkedHashMap<>(16, 0.75f, true);

  private final Map<String, Group> loops = new LinkedHashMap<>();

  /** Most requests come once, so a group holds only that one until a second comes. */
  private static final class Group {
    final long firstSeq;
    final String model;
    @Nullable Blame blame;
    boolean billed;

    Group(long firstSeq, String model) {
      this.firstSeq = firstSeq;
      this.model = model;
    }
  }

  @Override
  public void event(Entry event) {
    String identity =
        event.is(ModelRequest.TYPE)
            ? event.data().get("fingerprint").text()
            : event.is(ModelResponse.REPLAYED) ? event.data().get("key").text() : null;
    if (identity == null) {
      return;
    }
    Group group = find(identity);
    if (group == null) {
      watched.put(identity, new Group(event.seq(), ModelResponse.modelOf(event.data())));
      if (watched.size() > MOST_WATCHED) {
        watched.remove(watched.keySet().iterator().next());
      }
      return;
    }
    if (group.blame == null) {
      group.blame = new Blame();
      group.blame.add(group.firstSeq, group.model);
    }
    group.blame.add(event.seq(), group.model);
    if (group.blame.count() == REPEATS && loops.size() < MOST_LOOPS) {
      loops.put(identity, group);
    }
  }

  /** The first answer was worth having; the rest are the loop's cost. */
  @Override
  public void call(BilledCall call) {
    Group group = find(call.fingerprint());
    if (group != null) {
      if (group.billed && group.blame != null) {
        group.blame.charge(call, call.cost());
      }
      group.billed = true;
    }
  }

  private @Nullable Group find(String identity) {
    Group loop = loops.get(identity);
    return loop != null ? loop : watched.get(identity);
  }

  @Override
  public List<Fired> findings() {
    return loops.values().stream()
        .map(group -> requireNonNull(group.blame))
        .sorted(Comparator.comparingLong(Blame::count).reversed())
        .limit(MOST_REPORTED)
        .map(
            blame ->
                blame.fire(
                    "runaway-loop",
                    Finding.Severity.CRITICAL,
                    false,
                    "The same request was made " + Printable.count(blame.count(), "time"),
                    "They went to "
                        + blame.names()
                        + ", byte for byte but for ids and stream settings.",
                    "Give the agent a step limit, or make it change its request when an answer does"
                        + " not help."))
        .toList();
  }
}
