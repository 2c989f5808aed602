package dev.docket.supervisor.workspace.restore;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.workspace.scan.Change;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.store.Snapshot;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a plan against the disk, and decides each path. It writes nothing. */
final class Survey {
  private static final int OWNER = 0700;

  private final Plan plan;
  private final Restore.Setting setting;
  private final TreeEditor tree;
  private final NavigableMap<String, Step> steps = new TreeMap<>();

  private Survey(Plan plan, Restore.Setting setting) {
    this.plan = plan;
    this.setting = setting;
    this.tree = new TreeEditor(setting.root(), setting.store());
  }

  /** The steps, each directory before what lies in it. */
  static NavigableMap<String, Step> of(Plan plan, Restore.Setting setting) {
    Survey survey = new Survey(plan, setting);
    for (Change change :
        plan.changes().stream().sorted(Comparator.comparing(Change::path)).toList()) {
      Step step;
      try {
        step = survey.decide(change);
      } catch (IOException e) {
        step = unseen(change, Outcome.FAILED, BadInputException.cause(e));
      }
      // A plan made from a manifest alone lists every file, changed or not.
      if (step.outcome() != Outcome.ALREADY_RESTORED
          || !Node.same(change.before(), change.after())) {
        survey.steps.put(change.path(), step);
      }
    }
    survey.steps.descendingMap().replaceAll((path, step) -> survey.ifEmptied(step));
    return survey.steps;
  }

  private static Step unseen(Change change, Outcome outcome, String reason) {
    return new Step(change.path(), null, change.before(), outcome, reason);
  }

  private Step decide(Change change) throws IOException {
    String path = change.path();
    Node wanted = change.before();
    String unsafe = TreeEditor.unsafe(path);
    if (unsafe != null && !Snapshot.OUTSIDE.equals(plan.notCovered().get(path))) {
      return unseen(change, Outcome.REFUSED, unsafe);
    }
    String uncovered = plan.notCovered().getOrDefault(path, Snapshot.offLimits(path));
    if (uncovered != null) {
      return unseen(
          change, uncovered.equals(Plan.DISPUTED) ? Outcome.REFUSED : Outcome.SKIPPED, uncovered);
    } else if (wanted != null && (wanted.mode() & Node.SET_ID) != 0) {
      return unseen(change, Outcome.REFUSED, "a restore never sets a setuid or setgid bit");
    } else if (wanted != null && wanted.type() == Node.Type.SPECIAL) {
      return unseen(change, Outcome.SKIPPED, "it was a pipe, socket or device");
    } else if (setting.own().stream().anyMatch(tree.file(path)::startsWith)) {
      return unseen(change, Outcome.REFUSED, "it is one of Docket's own files");
    }
    String obstacle = tree.obstacle(path);
    if (obstacle != null) {
      Step above = steps.get(obstacle);
      boolean givesWay =
          above != null
              && above.outcome().writes()
              && above.wanted() != null
              && above.wanted().isDirectory();
      boolean asPlanned = above != null && above.outcome() == Outcome.ALREADY_RESTORED;
      if (!givesWay && !(asPlanned && wanted == null)) {
        return unseen(
            change, Outcome.REFUSED, obstacle + " is a symlink or a file, not a directory");
      }
    }
    Node found = obstacle == null ? Node.at(tree.file(path)) : null;
    return judge(change, found == null ? null : found.read(tree.file(path), () -> {}));
  }

  private Step judge(Change change, @Nullable Node found) throws IOException {
    Node wanted = change.before();
    Step step =
        new Step(
            change.path(),
            found,
            wanted,
            wanted == null ? Outcome.REMOVED : found == null ? Outcome.RECREATED : Outcome.RESTORED,
            "");
    if (Node.same(found, wanted)) {
      return step.ending(wanted == null ? Outcome.ALREADY_GONE : Outcome.ALREADY_RESTORED, "");
    }
    String fault =
        wanted != null && wanted.hasContent() ? setting.store().fault(wanted.sha256()) : null;
    if (fault != null) {
      return step.ending(Outcome.REFUSED, fault);
    } else if (found != null && setting.keys().include(tree.file(change.path()), found)) {
      return step.ending(
          Outcome.REFUSED,
          "it is a signing or sealing key, which Docket neither copies nor destroys; move it away"
              + " first");
    } else if (setting.force()) {
      return step;
    } else if (plan.doubt() != null) {
      return step.ending(
          Outcome.REFUSED, plan.doubt() + "; re-run with --force to restore it anyway");
    } else if (!Node.same(found, change.after()) && !isHalfDone(change, found)) {
      return step.ending(
          Outcome.REFUSED,
          "the file changed after the run (expected "
              + describe(change.after(), found)
              + ", found "
              + describe(found, change.after())
              + "); re-run with --force to overwrite it");
    }
    return step;
  }

  /** Whether this is a state that a killed restore leaves: see {@link TreeEditor}. */
  private static boolean isHalfDone(Change change, @Nullable Node found) {
    if (found == null) {
      return change.part(true) != null && change.part(false) != null;
    }
    return found.isDirectory()
        && Stream.of(change.before(), change.after())
            .anyMatch(
                node ->
                    node != null && node.isDirectory() && (node.mode() | OWNER) == found.mode());
  }

  private static String describe(@Nullable Node node, @Nullable Node other) {
    if (node == null) {
      return "nothing";
    }
    Json json = node.toJson();
    return other != null && other.type() == node.type() && other.sha256().equals(node.sha256())
        ? "mode " + json.get("mode").textOr("")
        : node.sha256().isEmpty()
            ? "a " + json.get("kind").textOr("")
            : Printable.shorten(node.sha256(), 15);
  }

  /** A directory goes only if all that is in it does. */
  private Step ifEmptied(Step step) {
    if (!step.outcome().writes() || !step.clears() || !requireNonNull(step.found()).isDirectory()) {
      return step;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(tree.file(step.path()))) {
      for (Path entry : entries) {
        String name = Names.spell(requireNonNull(entry.getFileName()));
        Step inner = steps.get(step.path() + "/" + name);
        if (inner == null || inner.outcome() != Outcome.REMOVED) {
          return step.ending(
              step.wanted() == null ? Outcome.SKIPPED : Outcome.REFUSED,
              "the directory holds " + name + ", which this restore does not remove");
        }
      }
      return step;
    } catch (IOException e) {
      return step.ending(Outcome.FAILED, BadInputException.cause(e));
    }
  }
}
