package dev.docket.supervisor.cli;

import dev.docket.gateway.mcp.rule.Pins;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.report.ChangeText;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "trust",
    header = "Show how a server's tools differ from their pins, and accept that.",
    footer = "%nExample:%n  docket mcp trust github")
final class McpTrustCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "The server's name.")
  private String name = "";

  @Option(names = "--dry-run", description = "Only show the changes.")
  private boolean dryRun;

  @Override
  public Integer call() throws IOException {
    DocketDirectory user = DocketDirectory.ofUser(System.getenv());
    List<Pins> servers = Pins.named(user, name);
    if (servers.isEmpty()) {
      throw new BadInputException(
          "no server named "
              + name
              + " has pins in "
              + user.root()
              + "; tools are pinned when a client first lists them");
    }
    int count = 0;
    for (Pins pins : servers) {
      for (Pins.Change change : dryRun ? pins.changes() : pins.trust()) {
        count++;
        Console.out(new Lines().add(name + ": " + pins.source()));
        // Unmasked: a description could hide its words behind the look of a secret.
        Console.out(
            ChangeText.of(
                change.tool(), laidOut(change.pinned()), laidOut(change.seen()), 3, line -> line));
      }
    }
    Console.note(
        count == 0
            ? "the tools of " + name + " stand as pinned"
            : (dryRun ? "without --dry-run this accepts " : "accepted ")
                + Printable.count(count, "changed tool"));
    return ExitCode.OK;
  }

  private static String laidOut(String definition) {
    try {
      return JsonText.pretty(JsonReader.parse(definition));
    } catch (MalformedJsonException e) {
      return definition;
    }
  }
}
