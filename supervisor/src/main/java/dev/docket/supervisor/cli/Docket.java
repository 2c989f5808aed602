package dev.docket.supervisor.cli;

import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.ledger.text.Spelling;
import dev.docket.supervisor.process.ClassArchiver;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Preload;
import dev.docket.supervisor.run.Version;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  /** Classes, since building a command's model takes time, and only one is ever run. */
  private static final Map<String, Class<?>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("run", RunCommand.class);
    COMMANDS.put("verify", VerifyCommand.class);
    COMMANDS.put("report", ReportCommand.class);
    COMMANDS.put("explain", ExplainCommand.class);
    COMMANDS.put("diff", DiffCommand.class);
    COMMANDS.put("ls", LsCommand.class);
    COMMANDS.put("watch", WatchCommand.class);
    COMMANDS.put("serve", ServeCommand.class);
    COMMANDS.put("mcp", McpCommand.class);
    COMMANDS.put("mcp-server", McpServerCommand.class);
    COMMANDS.put("recover", RecoverCommand.class);
    COMMANDS.put("pool", PoolCommand.class);
    COMMANDS.put("restore", RestoreCommand.class);
    COMMANDS.put("gc", GcCommand.class);
    COMMANDS.put("keygen", KeygenCommand.class);
    COMMANDS.put("conformance", ConformanceCommand.class);
    COMMANDS.put("init", InitCommand.class);
    COMMANDS.put("prices", PricesCommand.class);
    COMMANDS.put("demo", DemoCommand.class);
    COMMANDS.put("doctor", DoctorCommand.class);
    COMMANDS.put("selftest", SelftestCommand.class);
    COMMANDS.put("chaos", ChaosCommand.class);
    COMMANDS.put("game-day", GameDayCommand.class);
    COMMANDS.put("load", LoadCommand.class);
    COMMANDS.put("fake-upstream", FakeUpstreamCommand.class);
    COMMANDS.put("script-agent", ScriptAgentCommand.class);
    COMMANDS.put("completion", CompletionCommand.class);
    COMMANDS.put("side-car", SideCarCommand.class);
    COMMANDS.put("rehearse", RehearseCommand.class);
  }

  /** For these the price table is read on another thread, while the arguments are parsed. */
  private static final Set<String> PRICING = Set.of("verify", "report", "explain", "diff");

  private static final Set<String> SERVING = Set.of("run", "serve", "side-car");

  private Docket() {}

  public static void main(String[] arguments) {
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    String[] words = arguments.length == 0 ? new String[] {"--help"} : arguments;
    if (PRICING.contains(words[0])) {
      PriceTable.readAhead(Duration.ZERO);
    } else if (SERVING.contains(words[0])) {
      Preload.start();
    }
    ClassArchiver.startIfMissing();
    System.exit(execute(words));
  }

  static int execute(String... words) {
    Map<String, Object> commands = new LinkedHashMap<>();
    if (COMMANDS.containsKey(words[0])) {
      commands.put(words[0], COMMANDS.get(words[0]));
    } else {
      // One word that names no command can at most lead to the list of them.
      COMMANDS.forEach(
          (name, command) -> commands.put(name, words.length == 1 ? outline(command) : command));
    }
    return commandLine(commands).execute(words);
  }

  /** A command's line in the list, without its flags. */
  private static CommandSpec outline(Class<?> command) {
    Command declared = command.getAnnotation(Command.class);
    CommandSpec outline = CommandSpec.create();
    outline.usageMessage().header(declared.header()).hidden(declared.hidden());
    return outline;
  }

  /** The command line with every command. */
  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(Map<String, ?> commands) {
    CommandLine cli = new CommandLine(new Docket());
    commands.forEach(cli::addSubcommand);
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
