package dev.docket.supervisor.mcp;

import dev.docket.gateway.mcp.Wrappers;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Key;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/**
 * A wrapper's rules for tools apply beside its run's. Any other limit of its own, the run must
 * keep.
 */
public final class OwnLimits {
  private static final Set<Key<?>> NOT_THE_RUNS =
      Set.of(
          Keys.NAME,
          Keys.MAX_TOOL_CALLS,
          Keys.GRACE_SECONDS,
          Keys.WARN_AT,
          Keys.ON_BREACH,
          Keys.MCP_SERVERS);

  private OwnLimits() {}

  /**
   * Compares a wrapper's policy with its run's.
   *
   * @throws BadInputException naming the keys that would be lost
   */
  public static void requireKept(Policy own, Ticket run, Secrets secrets) {
    List<Key<?>> keys =
        Keys.all().stream()
            .filter(
                key ->
                    own.isSet(key) && !key.section().equals("tools") && !NOT_THE_RUNS.contains(key))
            .toList();
    if (keys.isEmpty()) {
      return;
    }
    Json theirs;
    try {
      theirs = new JoinedRun(run).post(Wrappers.ROUTE + "/policy", Json.object());
    } catch (IOException e) {
      throw new BadInputException("the run has ended, so no call can be recorded");
    }
    Json ours = secrets.mask(own.document());
    List<String> lost =
        keys.stream()
            .filter(
                key ->
                    !keeps(
                        key,
                        theirs.get(key.section()).get(key.name()),
                        ours.get(key.section()).get(key.name())))
            .map(Key::toString)
            .toList();
    if (!lost.isEmpty()) {
      throw new BadInputException(
          "this server is inside a run with another policy, which would not apply its own "
              + String.join(", ", lost)
              + "; give those to that run instead");
    }
  }

  private static boolean keeps(Key<?> key, Json theirs, Json ours) {
    BigDecimal cap = theirs.decimal();
    BigDecimal own = ours.decimal();
    return theirs.equals(ours)
        || key.equals(Keys.FILES_IGNORE)
        || (key.section().equals("caps") && cap != null && own != null && cap.compareTo(own) <= 0);
  }
}
