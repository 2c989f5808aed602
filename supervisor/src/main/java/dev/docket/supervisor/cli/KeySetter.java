package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Key;
import dev.docket.supervisor.policy.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Flags that set policy keys. Each goes through its key, so flags and files follow one rule. */
abstract class KeySetter {
  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  private Policy policy = Policy.DEFAULT;

  /** The keys that these flags have set. */
  final Policy policy() {
    return policy;
  }

  final void set(String flag, Key<?> key, Json value) {
    policy = Flags.parse(command, flag, () -> policy.with(key, value));
  }
}
