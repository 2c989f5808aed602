package dev.docket.it.harness;

import java.util.List;

/** Runs third-party programs in a network namespace that has nothing but loopback. */
public final class Loopback {
  private Loopback() {}

  /** The command line that runs a command there. */
  public static List<String> only(Object... command) {
    return Sandbox.words(
        Needs.program("unshare"),
        "--net",
        "--map-root-user",
        "sh",
        "-c",
        "\"$0\" link set lo up && exec \"$@\"",
        Needs.program("ip"),
        List.of(command));
  }
}
