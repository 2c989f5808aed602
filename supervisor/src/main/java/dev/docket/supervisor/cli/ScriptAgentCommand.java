package dev.docket.supervisor.cli;

import dev.docket.supervisor.drill.ScriptAgent;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "script-agent",
    header = "A scripted agent, to run under `docket run`.",
    exitCodeOnExecutionException = ExitCode.USAGE,
    footer = {
      "%nVariables:",
      "  DOCKET_AGENT_CALLS      model calls to make (6)",
      "  DOCKET_AGENT_MODE       bounded, runaway or backoff",
      "  DOCKET_AGENT_MAX_SLEEP  the longest backoff, in seconds (5)",
      "  DOCKET_AGENT_SEED       seeds the backoff's jitter",
      "  DOCKET_AGENT_MODEL      the model to ask for",
      "%nExample:%n  docket run --upstream openai=http://127.0.0.1:9100 -- docket script-agent"
    })
final class ScriptAgentCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException, InterruptedException {
    ScriptAgent agent = new ScriptAgent(System.getenv());
    if (agent.isIdle()) {
      // A drill takes the URL, makes the calls, and then sends the code to exit with.
      Console.out(System.getenv("DOCKET_PROXY_URL") + "\n");
      return Math.max(0, System.in.read());
    }
    Console.out(agent.run().toJson() + "\n");
    return ExitCode.OK;
  }
}
