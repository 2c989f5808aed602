package dev.docket.supervisor.run;

import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.workspace.Site;
import dev.docket.supervisor.workspace.Workspace;

/** Whether a run compares its working directory before and after. */
public enum Watching {
  /** For a supervised command. */
  ALWAYS,
  /** For a side-car, whose application may start anywhere: only if the policy has [files]. */
  IF_POLICY_ASKS,
  /** For a server, whose clients work elsewhere. */
  NEVER;

  Workspace open(Site site, Policy policy, Secrets secrets) {
    if (this == ALWAYS || (this == IF_POLICY_ASKS && policy.has("files"))) {
      return Workspace.open(site, policy, secrets);
    }
    return Workspace.none(policy);
  }
}
