package dev.docket.ledger.receipt;

import dev.docket.ledger.event.Boundary;
import java.util.List;

/** What a run's boundary enforced, and what lay outside it, in words for a receipt's reader. */
final class BoundaryProse {
  private BoundaryProse() {}

  static List<String> enforced(Boundary boundary) {
    String keys =
        "The keys in session.host.held_keys: the agent had stand-ins, and each real key went only"
            + " to its provider's own upstream.";
    return switch (boundary) {
      case COOPERATIVE -> List.of();
      case KEYS_HELD -> List.of(keys);
      case ISOLATED ->
          List.of(
              keys,
              "The agent's only network was the gateway, which applied [egress] and opened no"
                  + " tunnel to a provider.",
              "Docket's directories, signing key and process were hidden, the deny_write paths that"
                  + " existed were read-only, and the agent's processes ended with the run.");
    };
  }

  static List<String> outside(Boundary boundary) {
    String around =
        "Traffic that goes round the gateway, such as a provider URL written in the agent's code";
    String detached =
        "A process that both leaves the command's process tree and clears its environment.";
    return switch (boundary) {
      case COOPERATIVE -> List.of(around + ".", detached);
      case KEYS_HELD ->
          List.of(
              around + ", if the agent found a real key.",
              "Keys in files, in other variables, and in the environment of the supervisor's and"
                  + " other processes, all of which the agent could read.",
              detached);
      case ISOLATED ->
          List.of(
              "Keys in files and in other variables, which the agent could read.",
              "The host's Unix sockets, such as Docker's or the session bus, and whatever the agent"
                  + " had done through them.",
              "What the hosts in egress.allow and the policy's MCP servers did for the agent.",
              "Files that the agent wrote and that something outside the run then ran.");
    };
  }
}
