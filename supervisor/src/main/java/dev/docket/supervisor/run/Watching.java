package dev.docket.supervisor.run;

import dev.docket.supervisor.policy.Policy;

/** Whether a run compares its working directory before and after. */
public enum Watching {
  /** For a supervised command. */
  ALWAYS,
  /** For a side-car, whose application may start anywhere: only if the policy has [files]. */
  IF_POLICY_ASKS,
  /** For a server, whose clients work elsewhere. */
  NEVER;

  boolean appliesTo(Policy policy) {
    return this == ALWAYS || (this == IF_POLICY_ASKS && policy.has("files"));
  }
}
