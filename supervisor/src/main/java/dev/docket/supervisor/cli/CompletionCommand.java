package dev.docket.supervisor.cli;

import picocli.CommandLine.Command;

@Command(
    name = "completion",
    header = "Print a completion script for bash and zsh.",
    footer = "%nExample:%n  source <(docket completion)")
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    Console.out(picocli.AutoComplete.bash("docket", Docket.commandLine()));
  }
}
