package dev.docket.supervisor.cli;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.policy.Durations;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.workspace.scan.Index;
import dev.docket.supervisor.workspace.store.Store;
import dev.docket.supervisor.workspace.store.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "gc",
    header = "Remove old snapshots from the store.",
    footer =
        "%nWithout --apply it only shows them. Ledgers and receipts are never"
            + " removed.%n%nExample:%n  docket gc --older-than 7d --apply")
final class GcCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "A number with s, m, h, d or w. Default: 30d")
  private String olderThan = "30d";

  @Option(names = "--apply", description = "Remove them.")
  private boolean apply;

  @Option(names = "--snapshot-store", paramLabel = "DIR", description = "Default: ~/.docket/store")
  private @Nullable Path storeRoot;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    Duration age = Flags.parse(command, "--older-than", this::age);
    DocketDirectory user = DocketDirectory.ofUser(System.getenv());
    Store store = storeRoot == null ? Store.of(user) : new Store(storeRoot);
    Sweep sweep = Sweep.of(store, age, apply);
    int readings = Index.sweep(user, age, apply);
    if (json) {
      Console.json(
          Json.object()
              .put("applied", apply)
              .put("store", store.root().toString())
              .put("kept", sweep.kept())
              .put("blobs", sweep.blobs())
              .put("bytes", sweep.bytes())
              .put("cached_readings", readings)
              .put(
                  "expired",
                  Json.array(
                      sweep.expired(),
                      old ->
                          Json.object()
                              .put("hold", old.id())
                              .put("kind", old.kind())
                              .put("root", old.root())
                              .put("written_at", old.lastWritten().toString()))));
      return ExitCode.OK;
    }
    Lines lines = new Lines().format("docket gc: older than %s in %s", olderThan, store.root());
    for (Sweep.Expired old : sweep.expired()) {
      lines.format(
          "  %s %s  %s %s",
          apply ? "removed" : "would remove",
          old.lastWritten().truncatedTo(ChronoUnit.SECONDS),
          old.kind().equals("restore") ? "what a restore kept of" : "snapshot of",
          old.root());
    }
    if (readings > 0) {
      lines.format(
          "  %s %s",
          apply ? "removed" : "would remove", Printable.count(readings, "cached tree reading"));
    }
    lines.format(
        "  %s %s in %s; %,d kept",
        apply ? "freed" : "would free",
        Printable.count(sweep.bytes(), "byte"),
        Printable.count(sweep.blobs(), "blob"),
        sweep.kept());
    Console.out(
        apply ? lines : lines.add("  dry run: nothing was removed. Add --apply to remove them."));
    return ExitCode.OK;
  }

  private Duration age() {
    String text = olderThan.strip().toLowerCase(Locale.ROOT);
    Duration age = text.equals("0") ? Duration.ZERO : Durations.parse(text);
    if (age == null) {
      throw new BadInputException(
          "must be a number with s, m, h, d or w, such as 30d, not " + olderThan);
    }
    return age;
  }
}
