package dev.docket.supervisor.workspace.restore;

import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.workspace.scan.Change;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.store.Manifest;
import dev.docket.supervisor.workspace.store.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a restore is to do, as the record alone tells it.
 *
 * @param changes each is to be taken from its {@code after} to its {@code before}
 * @param notCovered why a path cannot be put back
 * @param doubt why the changes may not be the run's own, so that they need force; null if no reason
 * @param source what it came from, for the restore's record
 */
public record Plan(
    List<Change> changes,
    Map<String, String> notCovered,
    @Nullable String doubt,
    JsonObject source) {
  static final String DISPUTED = "the ledger and the manifest disagree about it";

  /** Undoes a run's changes. One that the manifest does not bear out is not covered. */
  public static Plan ofChanges(
      List<Change> changes,
      Manifest manifest,
      Map<String, String> unread,
      long overlaps,
      JsonObject source) {
    Map<String, String> notCovered = new TreeMap<>(manifest.notCovered());
    Set<String> directories =
        changes.stream()
            .filter(change -> change.part(false) == null)
            .map(Change::path)
            .collect(Collectors.toSet());
    unread.forEach(
        (path, reason) -> {
          // A directory that was closed can be opened again, though what lies in it is unknown.
          notCovered.putIfAbsent(
              directories.contains(path) ? path + "/*" : path,
              "it could not be read after the run: " + reason);
        });
    for (Change change : changes) {
      Node listed = manifest.nodes().get(change.path());
      if (!Node.same(change.before(), listed)) {
        notCovered.putIfAbsent(change.path(), DISPUTED);
      } else if (Names.isOutside(change.path())
          && manifest.header().get("watches_outside").isTrue()) {
        notCovered.put(change.path(), Snapshot.OUTSIDE);
      }
    }
    return new Plan(
        changes,
        notCovered,
        overlaps == 0 ? null : "another run was at work in this tree at the same time",
        source);
  }

  /** For a run whose end nobody saw: all that the snapshot holds is to be as it was. */
  static Plan ofManifest(Manifest manifest, JsonObject source) {
    Map<String, String> notCovered = new TreeMap<>(manifest.notCovered());
    notCovered.put(
        "(new files)",
        "the tree was not read after the run, so files that the run added are unknown and stay");
    return new Plan(
        manifest.nodes().entrySet().stream()
            .filter(entry -> !notCovered.containsKey(entry.getKey()))
            .map(entry -> new Change(entry.getKey(), entry.getValue(), entry.getValue()))
            .toList(),
        notCovered,
        "the tree was not read after the run, so nothing tells the run's changes from later ones",
        source);
  }

  /**
   * The part of the plan at or below some paths, with the directories that those need.
   *
   * @throws BadInputException if the plan has nothing at one of them
   */
  public Plan limitedTo(List<String> paths) {
    if (paths.isEmpty()) {
      return this;
    }
    for (String path : paths) {
      if (Stream.concat(changes.stream().map(Change::path), notCovered.keySet().stream())
          .noneMatch(known -> Names.isWithin(known, path))) {
        throw new BadInputException(
            "the record has no change at " + path + "; leave the paths out to see the whole plan");
      }
    }
    Predicate<String> chosen =
        path -> paths.stream().anyMatch(limit -> Names.isWithin(path, limit));
    Predicate<Change> needed =
        change ->
            change.before() != null
                && change.before().isDirectory()
                && (change.after() == null || !change.after().isDirectory())
                && paths.stream().anyMatch(limit -> Names.isWithin(limit, change.path()));
    Map<String, String> gaps = new TreeMap<>(notCovered);
    gaps.keySet().removeIf(chosen.negate());
    return new Plan(
        changes.stream().filter(needed.or(change -> chosen.test(change.path()))).toList(),
        gaps,
        doubt,
        source);
  }
}
