package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.mcp.McpServerSpec;
import dev.docket.javaagent.join.JoinException;
import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.mcp.Membership;
import dev.docket.supervisor.mcp.OwnLimits;
import dev.docket.supervisor.mcp.ServerName;
import dev.docket.supervisor.mcp.Wrapper;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.process.UserLocale;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "mcp",
    header = "Record and govern the tool calls of a stdio MCP server.",
    customSynopsis = {
      "docket mcp [flags] [--name NAME] -- <server command> [args...]",
      "       docket mcp wrap|unwrap FILE [--apply]",
      "       docket mcp trust NAME"
    },
    subcommands = {
      McpConfigCommand.Wrap.class,
      McpConfigCommand.Unwrap.class,
      McpTrustCommand.class
    },
    footer =
        "%nExample:%n  docket mcp --name files -- npx @modelcontextprotocol/server-filesystem .")
final class McpCommand implements Callable<Integer>, RunsCommand {
  private static final String DIRECTORY = "--docket-dir";

  /** Flags that are no limits, or whose keys are compared one by one. */
  private static final Set<String> HARMLESS =
      Set.of("--policy", "--max-tool-calls", "--label", DIRECTORY);

  @Spec private @Nullable CommandSpec command;
  @Mixin private RunFlags flags = new RunFlags();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      order = 0,
      description = "The server's name in rules, pins and the ledger. Default: from its command.")
  private @Nullable String name;

  @Parameters(paramLabel = "COMMAND", hidden = true)
  private List<String> argv = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (argv.isEmpty()) {
      throw new BadInputException(
          "nothing to wrap; put the server's command after --, as in: docket mcp -- node"
              + " server.js");
    }
    UserLocale.requireIntact(argv);
    Policy policy = flags.policy();
    DocketDirectory user = DocketDirectory.ofUser(System.getenv());
    List<String> given = givenFlags();
    Ticket enclosing = LiveRuns.find(System.getenv());
    if (enclosing != null) {
      requireCovered(enclosing, policy, given);
    } else if (!flags.directory.isGiven()) {
      given.add(DIRECTORY + "=" + user.root().toAbsolutePath());
    }
    String server = name == null ? ServerName.of(argv) : name.replace('/', '_');
    try (Membership membership =
        new Membership(enclosing, given, line -> Console.err(line + "\n"))) {
      return new Wrapper(
              new McpServerSpec.Local(server, argv, Map.of(), null), policy, membership, user)
          .run(flags.cwd());
    }
  }

  /** The run's flags in one spelling, so that wrappers that mean the same share a side-car. */
  private List<String> givenFlags() {
    List<String> given = new ArrayList<>();
    for (CommandLine.Model.OptionSpec option :
        requireNonNull(command).commandLine().getParseResult().matchedOptionsSet()) {
      String flag = option.longestName();
      if (!flag.equals("--name") && !flag.equals("--cwd")) {
        option
            .stringValues()
            .forEach(
                value ->
                    given.add(
                        option.arity().max() == 0
                            ? flag
                            : flag
                                + "="
                                + (option.type().equals(Path.class)
                                    ? Path.of(value).toAbsolutePath().normalize()
                                    : value)));
      }
    }
    given.sort(Comparator.comparing(flag -> flag.split("=", -1)[0]));
    return given;
  }

  /** Rules for tools apply beside the run's. Any other limit would be lost, so it is refused. */
  private static void requireCovered(Ticket run, Policy policy, List<String> given) {
    try {
      run.requireCovers(
          given.stream().filter(flag -> !HARMLESS.contains(flag.split("=", -1)[0])).toList());
    } catch (JoinException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
    OwnLimits.requireKept(policy, run, Secrets.inEnvironment(System.getenv()));
  }
}
