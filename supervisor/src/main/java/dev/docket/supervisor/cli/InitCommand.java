package dev.docket.supervisor.cli;

import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.policy.PolicyFile;
import dev.docket.supervisor.policy.StarterPolicy;
import dev.docket.supervisor.report.Lines;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "init",
    header = "Write a commented starter policy.",
    footer = "%nExample:%n  docket init --max-usd 10")
final class InitCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Option(names = "--path", paramLabel = "FILE", description = "Default: docket.toml")
  private Path path = Path.of(PolicyFile.USUAL_NAME);

  @Option(names = "--name", paramLabel = "NAME", description = "The policy's name.")
  private String name = "default";

  @Option(names = "--max-usd", paramLabel = "AMOUNT", description = "Its dollar cap. Default: 5")
  private String maxUsd = "5";

  @Option(names = "--force", description = "Replace the file if it exists.")
  private boolean force;

  @Override
  public void run() {
    StarterPolicy.write(path, name, Flags.parse(command, "--max-usd", Kind.MONEY, maxUsd), force);
    Console.out(
        new Lines()
            .add(
                "Wrote "
                    + path
                    + ". Use it with: docket run -p "
                    + Lines.shellWord(path)
                    + " -- <your agent>"));
  }
}
