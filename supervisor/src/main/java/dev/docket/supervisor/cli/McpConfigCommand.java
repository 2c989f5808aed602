package dev.docket.supervisor.cli;

import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.mcpconfig.ClientConfig;
import dev.docket.supervisor.policy.PolicyFile;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.report.ChangeText;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code docket mcp wrap} and {@code unwrap} share. */
abstract class McpConfigCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      description =
          "The configuration of Claude Code, Claude Desktop, Cursor, VS Code, Codex or Gemini CLI.")
  private Path file = Path.of("");

  @Option(names = "--apply", description = "Write the file. Without this, only the diff is shown.")
  private boolean apply;

  abstract ClientConfig.Plan plan(ClientConfig config);

  /** What the user should know about the change. */
  abstract String advice();

  @Override
  public Integer call() throws IOException {
    ClientConfig config = new ClientConfig(file);
    ClientConfig.Plan plan = plan(config);
    Console.out(
        ChangeText.of(file.toString(), plan.before(), plan.after(), 0, new Secrets()::mask));
    plan.left().forEach(Console::note);
    if (plan.changed().isEmpty()) {
      Console.note("nothing to change in " + file);
      return ExitCode.OK;
    }
    if (apply) {
      config.write(plan);
    }
    String names = String.join(", ", plan.changed());
    Console.note(apply ? "changed " + names + " in " + file : "pass --apply to change " + names);
    Console.note(advice());
    return ExitCode.OK;
  }

  @Command(
      name = "wrap",
      header = "Make a client start its stdio servers through docket mcp.",
      footer = "%nExample:%n  docket mcp wrap .mcp.json --apply")
  static final class Wrap extends McpConfigCommand {
    private static final String ENV = "/usr/bin/env";

    @Option(
        names = {"-p", "--policy"},
        paramLabel = "FILE",
        description = "The policy for the wrapped servers.")
    private @Nullable Path policy;

    @Option(
        names = "--docket-dir",
        paramLabel = "DIR",
        description = "Where to record outside a run. Default: ~/.docket")
    private @Nullable Path directory;

    @Override
    ClientConfig.Plan plan(ClientConfig config) {
      List<String> flags = new ArrayList<>();
      if (policy != null) {
        PolicyFile.load(policy).check();
        flags.addAll(List.of("--policy", policy.toAbsolutePath().normalize().toString()));
      }
      if (directory != null) {
        flags.addAll(List.of("--docket-dir", directory.toAbsolutePath().normalize().toString()));
      }
      List<String> docket = new ArrayList<>(Executables.docket());
      // A relay needs a quick start and little memory more than it needs the slow compiler.
      docket.addAll(1, List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmn8m"));
      if (System.getProperty("os.name", "").equals("Linux") && Files.isExecutable(Path.of(ENV))) {
        // Clients strip the locale, and without one Java spoils arguments that are not ASCII.
        docket.addAll(0, List.of(ENV, "LC_CTYPE=C.UTF-8"));
      }
      return config.wrap(docket, flags);
    }

    @Override
    String advice() {
      return "wrapped entries hold this machine's paths, so do not commit them to a shared file."
          + " Restart the client afterwards";
    }
  }

  @Command(
      name = "unwrap",
      header = "Undo docket mcp wrap.",
      footer = "%nExample:%n  docket mcp unwrap .mcp.json --apply")
  static final class Unwrap extends McpConfigCommand {
    @Override
    ClientConfig.Plan plan(ClientConfig config) {
      return config.unwrap();
    }

    @Override
    String advice() {
      return "restart the client afterwards";
    }
  }
}
