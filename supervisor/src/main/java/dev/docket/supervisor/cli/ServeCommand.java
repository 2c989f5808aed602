package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.admission.SharedBudget;
import dev.docket.gateway.mcp.McpProxy;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.json.Json;
import dev.docket.supervisor.policy.Interval;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.run.Run;
import dev.docket.supervisor.run.Segment;
import dev.docket.supervisor.run.Serving;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    header = "Run the gateway with no command, for clients that you point at it.",
    footer = "%nExample:%n  docket serve -p docket.toml --max-usd 20")
final class ServeCommand implements Callable<Integer> {
  @Mixin private RunFlags flags = new RunFlags();

  @Option(
      names = "--resume",
      order = 39,
      description = "If the last server in this directory died, go on with its run and its spend.")
  private boolean resume;

  @Override
  public Integer call() throws IOException {
    String crossed = resume ? Serving.lastCrossed(flags.directory.get()) : null;
    // Whether a pool has room again is for its store to say.
    if (crossed != null && !crossed.equals(SharedBudget.CAP)) {
      Console.error(
          "the run to resume has reached its cap "
              + crossed
              + "; drop --resume to begin a new one");
      return ExitCode.CAP_CROSSED;
    }
    flags.defaults = Interval.daily();
    Segment.Closed run =
        Serving.serve(flags.options(), resume, System.getenv(), ServeCommand::announce);
    Console.err(Console.summary(run));
    return (int) run.receipt().get("session").get("exit_code").longOr(ExitCode.INTERNAL);
  }

  private static void announce(Run run) {
    String url = run.gateway().url();
    Lines lines = new Lines().add(Ticket.URL_VARIABLE + "=" + url);
    run.variables()
        .forEach(
            (name, value) -> {
              if (value.startsWith(url) && !value.equals(url)) {
                lines.add(name + "=" + value);
              }
            });
    requireNonNullElse(run.options().policy().find(Keys.MCP_SERVERS), Json.object())
        .forEach(
            (name, server) ->
                lines.add("# MCP server " + name + ": " + url + McpProxy.ROUTE + "/" + name));
    Console.out(lines);
    Console.note("serving; these URLs hold a secret token. Ctrl-C writes the receipt");
  }
}
