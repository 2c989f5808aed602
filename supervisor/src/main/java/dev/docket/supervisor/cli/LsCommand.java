package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.History;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.policy.Kind;
import dev.docket.supervisor.report.Listing;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ls",
    header = "List past runs, or total them.",
    footer = "%nExample:%n  docket ls --by model --csv")
final class LsCommand implements Runnable {
  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--by",
      paramLabel = "day|model|label",
      description = "Totals in place of runs. Days are in UTC.")
  private @Nullable String by;

  @CommandLine.ArgGroup private Format format = new Format();
  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  static final class Format {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--csv", description = "Print CSV.")
    boolean csv;
  }

  @Override
  public void run() {
    String grouping =
        by == null ? null : Flags.parse(command, "--by", Kind.oneOf("day", "model", "label"), by);
    List<JsonObject> runs = History.of(directory.get());
    long leftOut = runs.stream().filter(run -> !run.get("calls").exists()).count();
    if (grouping != null && leftOut > 0) {
      Console.note(
          "the totals leave out "
              + Printable.count(leftOut, "run")
              + " with a damaged receipt or none");
    }
    Listing listing =
        grouping == null
            ? Listing.ofRuns(runs)
            : Listing.ofTotals(runs, History.Grouping.valueOf(grouping.toUpperCase(Locale.ROOT)));
    if (format.json) {
      Console.json(Json.array(listing.rows(), row -> row));
    } else {
      Console.out(format.csv ? listing.csv() : listing.table());
    }
  }
}
