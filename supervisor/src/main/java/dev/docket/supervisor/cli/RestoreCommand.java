package dev.docket.supervisor.cli;

import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.report.RestoreText;
import dev.docket.supervisor.run.ExitCode;
import dev.docket.supervisor.workspace.Site;
import dev.docket.supervisor.workspace.restore.Plan;
import dev.docket.supervisor.workspace.restore.Restore;
import dev.docket.supervisor.workspace.restore.RestoreRefusedException;
import dev.docket.supervisor.workspace.restore.Source;
import dev.docket.supervisor.workspace.restore.UnifiedDiff;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.store.Presence;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    header = "Undo a run's changes to files, from its snapshot.",
    customSynopsis = {
      "docket restore [RECEIPT] [PATH...] [flags]",
      "       docket restore --undo RECORD [PATH...] [flags]"
    },
    footer =
        "%nWithout --apply it only shows the plan. Exits 1 if a path is refused or"
            + " fails.%n%nExample:%n  docket restore .docket/latest.receipt.json --diff")
final class RestoreCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "RECEIPT PATH",
      description =
          "The run's receipt (default: the latest), and the paths to limit the restore to.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--apply", description = "Carry the plan out.")
  private boolean apply;

  @Option(
      names = "--force",
      description =
          "Restore even what changed after the run, or while another run shared the tree.")
  private boolean force;

  @Option(
      names = "--diff",
      description = "Show the changes that would be taken back, as a unified diff.")
  private boolean diff;

  @Option(
      names = "--undo",
      paramLabel = "RECORD",
      description = "Bring back what that restore overwrote or removed.")
  private @Nullable Path undo;

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "The tree to restore into. Default: the run's.")
  private @Nullable Path root;

  @Option(
      names = "--ledger",
      paramLabel = "FILE",
      description = "Default: the one found near the receipt.")
  private @Nullable Path ledger;

  @Option(names = "--snapshot-store", paramLabel = "DIR", description = "Default: ~/.docket/store")
  private @Nullable Path storeRoot;

  @Option(names = "--json", description = "Print the plan and its outcomes as JSON.")
  private boolean json;

  @Mixin private DirectoryFlag directory = new DirectoryFlag();

  @Override
  public Integer call() throws IOException {
    Map<String, String> environment = System.getenv();
    Store store =
        storeRoot == null ? Store.of(DocketDirectory.ofUser(environment)) : new Store(storeRoot);
    DocketDirectory evidence = directory.isGiven() ? directory.get() : null;
    boolean named = undo == null && !words.isEmpty();
    Source source;
    try {
      source =
          undo != null
              ? Source.ofRestore(undo, evidence, store)
              : Source.ofRun(
                  named ? Names.path(words.get(0)) : directory.get().locate(null),
                  ledger,
                  evidence,
                  store);
    } catch (RestoreRefusedException e) {
      return refuse(String.valueOf(e.getMessage()));
    } catch (MalformedJsonException e) {
      return refuse(
          "the record cannot be read: "
              + Printable.shorten(e.reason(), 300)
              + (named ? " (the receipt comes first, then paths)" : ""));
    }
    Path tree = root != null ? root : source.root();
    if (tree == null || (root == null && !Names.resolved(tree).equals(tree))) {
      throw new BadInputException(
          "the record was moved, or its parts disagree about the run's directory; name the tree"
              + " with --root");
    } else if (!Files.isDirectory(tree)) {
      throw new BadInputException(
          tree + " is not a directory; create it, or name the tree with --root");
    }
    Site site = new Site(tree, source.evidence(), null, environment);
    Plan plan =
        source
            .plan()
            .limitedTo(
                words.stream().skip(named ? 1 : 0).map(word -> inTree(word, site.root())).toList());
    if (Presence.anyIn(site.user(), site.root())) {
      plan =
          new Plan(
              plan.changes(),
              plan.notCovered(),
              "a run is at work in this tree now",
              plan.source());
    }
    Restore restore =
        new Restore(plan, site.restoring(store, Secrets.inEnvironment(environment), force));
    String changes = diff ? UnifiedDiff.of(restore) : null;
    if (apply) {
      restore.apply(source.evidence());
    }
    if (json) {
      Console.json(restore.toJson().putIfPresent("diff", changes));
    } else {
      Console.out(RestoreText.of(restore) + (changes == null ? "" : "\n" + changes));
    }
    return restore.hasFailures() ? ExitCode.FAILED : ExitCode.OK;
  }

  private static int refuse(String reason) {
    Console.error("nothing was restored: " + reason);
    return ExitCode.FAILED;
  }

  /**
   * A path is taken from the current directory if that is in the tree, and else from the tree's
   * top.
   */
  private static String inTree(String word, Path tree) {
    Path here = Names.resolved(Path.of(""));
    Path typed = (here.startsWith(tree) ? here : tree).resolve(Names.path(word)).normalize();
    Path path = typed.startsWith(tree) ? typed : Names.resolved(typed);
    if (!path.startsWith(tree)) {
      throw new BadInputException(word + " is not in " + tree);
    }
    return Names.spell(tree.relativize(path));
  }
}
