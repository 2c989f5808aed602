package dev.docket.supervisor.workspace;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.workspace.store.Presence;
import org.jspecify.annotations.Nullable;

/**
 * A tree that is not compared.
 *
 * @param disclosure null if nobody expected it to be
 */
record Unwatched(@Nullable String disclosure, @Nullable Presence presence) implements Workspace {
  @Override
  public Policy effective(Policy policy) {
    return policy;
  }

  @Override
  public void begin(Journal journal) {
    if (disclosure != null) {
      journal.append(new Disclosure("files-unwatched", disclosure));
    }
  }

  @Override
  public void finish(Journal journal, String docketNumber, boolean breached) {
    if (presence != null) {
      presence.close();
    }
  }
}
