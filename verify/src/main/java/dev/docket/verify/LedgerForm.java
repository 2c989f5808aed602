package dev.docket.verify;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.SessionEnd;
import dev.docket.ledger.event.SessionStart;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a ledger is one whole session and nothing else. */
final class LedgerForm {
  private static final Pattern INSTANT =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");

  private @Nullable String problem;
  private String lastTime = "";
  private boolean ended;

  void see(Entry event, boolean ours) {
    boolean own = !Asserted.marks(event.data());
    String fault = null;
    if ((own && event.is(SessionStart.TYPE)) != (event.seq() == 0)) {
      fault = event.seq() == 0 ? "is not a session.start" : "starts a second session";
    } else if (ended && (ours || (own && event.is(SessionEnd.TYPE)))) {
      fault = "comes after the session's end";
    } else if (ours
        && (event.seq() == 0 || !event.ts().equals(lastTime))
        && (!INSTANT.matcher(event.ts()).matches() || event.ts().compareTo(lastTime) < 0)) {
      fault = "has a time that is malformed, or before the last one";
    }
    if (fault != null && problem == null) {
      problem = "event #" + event.seq() + " " + fault;
    }
    lastTime = event.ts();
    ended |= own && event.is(SessionEnd.TYPE);
  }

  @Nullable String problem(LedgerFacts ledger) {
    if (problem != null) {
      return problem;
    } else if (ledger.firstWithStrayMember() >= 0) {
      return "event #"
          + ledger.firstWithStrayMember()
          + " has a member that its hash does not cover";
    }
    return ended ? null : "the ledger has no session.end, so it may have been cut short";
  }
}
