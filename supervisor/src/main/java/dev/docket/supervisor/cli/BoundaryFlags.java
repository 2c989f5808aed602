package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Keys;
import picocli.CommandLine.Option;

/** The flags that keep an agent from going round the gateway. */
final class BoundaryFlags extends KeySetter {
  @Option(
      names = "--hold-keys",
      order = 28,
      description = "Give the command stand-ins for the providers' keys.")
  void holdKeys(boolean on) {
    set("--hold-keys", Keys.HOLD_KEYS, Json.of(on));
  }

  @Option(
      names = "--isolate",
      order = 29,
      description = "Hold the keys, and make the gateway the command's only network. Linux only.")
  void isolate(boolean on) {
    set("--isolate", Keys.ISOLATE, Json.of(on));
  }
}
