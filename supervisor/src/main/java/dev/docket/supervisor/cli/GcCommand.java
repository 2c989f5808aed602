package dev.docket.supervisor.cli;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.report.Lines;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.workspace.store.Store;
import dev.docket.supervisor.workspace.store.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final Pattern AGE = Pattern.compile("(\\d{1,6}) ?([smhdw])|0");
  private static final Map<String, Long> SECONDS =
      Map.of("s", 1L, "m", 60L, "h", 3600L, "d", 86_400L, "w", 604_800L);

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "A whole number with s, m, h, d or w. Default: 30d")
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
    Store store =
        storeRoot == null
            ? Store.of(DocketDirectory.ofUser(System.getenv()))
            : new Store(storeRoot);
    Sweep sweep = Sweep.of(store, age, apply);
    if (json) {
      Console.json(
          Json.object()
              .put("applied", apply)
              .put("store", store.root().toString())
              .put("kept", sweep.kept())
              .put("blobs", sweep.blobs())
              .put("bytes", sweep.bytes())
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
    Matcher age = AGE.matcher(olderThan.strip());
    if (!age.matches()) {
      throw new BadInputException(
          "must be a whole number with s, m, h, d or w, such as 30d, not " + olderThan);
    }
    return age.group(1) == null
        ? Duration.ZERO
        : Duration.ofSeconds(
            Long.parseLong(age.group(1)) * requireNonNull(SECONDS.get(age.group(2))));
  }
}
