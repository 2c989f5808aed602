package dev.docket.supervisor.cli;

import dev.docket.supervisor.policy.Kind;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flag that picks one of the two verifiers. */
final class ImplFlag {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--impl",
      paramLabel = "java|node",
      description = "With node, use the independent JavaScript verifier.")
  private String impl = "java";

  boolean isNode() {
    return Flags.parse(command, "--impl", Kind.oneOf("java", "node"), impl).equals("node");
  }
}
