package dev.docket.supervisor.cli;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.ledger.text.Spelling;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Version;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** The entry point: it picks a command, and turns each kind of failure into its exit code. */
@Command(
    name = "docket",
    header =
        "Runs an AI agent under a budget, and writes a receipt that anyone can verify offline.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    usageHelpAutoWidth = true)
public final class Docket {
  /** Suppliers, since building a command's model takes time, and only one is ever run. */
  private static final Map<String, Supplier<Object>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("run", RunCommand::new);
    COMMANDS.put("verify", VerifyCommand::new);
    COMMANDS.put("report", ReportCommand::new);
    COMMANDS.put("explain", ExplainCommand::new);
    COMMANDS.put("diff", DiffCommand::new);
    COMMANDS.put("ls", LsCommand::new);
    COMMANDS.put("watch", WatchCommand::new);
    COMMANDS.put("serve", ServeCommand::new);
    COMMANDS.put("mcp", McpCommand::new);
    COMMANDS.put("mcp-server", McpServerCommand::new);
    COMMANDS.put("recover", RecoverCommand::new);
    COMMANDS.put("pool", PoolCommand::new);
    COMMANDS.put("restore", RestoreCommand::new);
    COMMANDS.put("gc", GcCommand::new);
    COMMANDS.put("keygen", KeygenCommand::new);
    COMMANDS.put("conformance", ConformanceCommand::new);
    COMMANDS.put("init", InitCommand::new);
    COMMANDS.put("prices", PricesCommand::new);
    COMMANDS.put("demo", DemoCommand::new);
    COMMANDS.put("doctor", DoctorCommand::new);
    COMMANDS.put("selftest", SelftestCommand::new);
    COMMANDS.put("chaos", ChaosCommand::new);
    COMMANDS.put("game-day", GameDayCommand::new);
    COMMANDS.put("load", LoadCommand::new);
    COMMANDS.put("fake-upstream", FakeUpstreamCommand::new);
    COMMANDS.put("script-agent", ScriptAgentCommand::new);
    COMMANDS.put("completion", CompletionCommand::new);
    COMMANDS.put("side-car", SideCarCommand::new);
    COMMANDS.put("rehearse", RehearseCommand::new);
  }

  private Docket() {}

  public static void main(String[] arguments) {
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    CommandLine cli = commandLine(arguments.length == 0 ? "" : arguments[0]);
    System.exit(cli.execute(arguments.length == 0 ? new String[] {"--help"} : arguments));
  }

  /** The command line, with only the named command if there is one of that name. */
  static CommandLine commandLine(String first) {
    CommandLine cli = new CommandLine(new Docket());
    COMMANDS.forEach(
        (name, command) -> {
          if (name.equals(first) || !COMMANDS.containsKey(first)) {
            cli.addSubcommand(name, command.get());
          }
        });
    cli.getCommandSpec().version("docket " + Version.CURRENT);
    cli.setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler(Docket::badFlag)
        .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, command));
    // Whatever follows a supervised command's name is that command's own.
    cli.getSubcommands().values().stream()
        .filter(command -> command.getCommand() instanceof RunsCommand)
        .forEach(command -> command.getCommandSpec().parser().stopAtPositional(true));
    return cli;
  }

  private static int badFlag(ParameterException failure, String[] arguments) {
    Secrets secrets = Secrets.inEnvironment(System.getenv());
    secrets.maskArguments(List.of(arguments));
    String advice = "";
    if (failure instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String typed = unmatched.getUnmatched().get(0).split("=", -1)[0];
      CommandSpec command = failure.getCommandLine().getCommandSpec();
      advice =
          Spelling.suggest(
              typed,
              typed.startsWith("-")
                  ? command.optionsMap().keySet()
                  : command.subcommands().keySet());
    }
    Console.error(secrets.mask(failure.getMessage() + advice));
    Console.note("see `" + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help`");
    return ExitCode.USAGE;
  }

  private static int failed(Exception failure, CommandLine command) {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    if (cause instanceof BadInputException) {
      Console.error(String.valueOf(cause.getMessage()));
    } else if (cause instanceof IOException io) {
      Console.error(
          (io instanceof FileSystemException file ? file.getFile() + ": " : "")
              + BadInputException.cause(io));
    } else {
      Console.error("internal error; please report it, with the ledger if there is one");
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      trace.toString().lines().forEach(line -> Console.note(line.strip()));
      return ExitCode.INTERNAL;
    }
    int own = command.getCommandSpec().exitCodeOnExecutionException();
    return own == CommandLine.ExitCode.SOFTWARE ? ExitCode.BAD_INPUT : own;
  }
}
