package dev.docket.supervisor.workspace;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Note;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import dev.docket.supervisor.workspace.event.FileChanged;
import dev.docket.supervisor.workspace.event.TreeRead;
import dev.docket.supervisor.workspace.event.WriteViolation;
import dev.docket.supervisor.workspace.restore.Plan;
import dev.docket.supervisor.workspace.scan.Change;
import dev.docket.supervisor.workspace.scan.Index;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Scan;
import dev.docket.supervisor.workspace.scan.Scope;
import dev.docket.supervisor.workspace.scan.Tree;
import dev.docket.supervisor.workspace.scan.TreeTooLargeException;
import dev.docket.supervisor.workspace.store.Hold;
import dev.docket.supervisor.workspace.store.Labels;
import dev.docket.supervisor.workspace.store.Manifest;
import dev.docket.supervisor.workspace.store.Presence;
import dev.docket.supervisor.workspace.store.Snapshot;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tree that is read before and after a run. */
final class WatchedTree implements Workspace {
  private static final int MOST_LISTED = 1000;
  private static final int MOST_NAMED = 3;

  private final Site site;
  private final Policy policy;
  private final Secrets secrets;
  private final @Nullable Presence presence;
  private final Scope scope;
  private final Scan.Limits limits;
  private final Tree before;
  private final @Nullable Snapshot snapshot;

  WatchedTree(Site site, Policy policy, Secrets secrets, @Nullable Presence presence)
      throws TreeTooLargeException, IOException {
    this.site = site;
    this.policy = policy;
    this.secrets = secrets;
    this.presence = presence;
    this.scope = new Scope(site.root(), policy, site.own(), site.environment());
    this.limits =
        new Scan.Limits(policy.get(Keys.FILES_MAX_PATHS), policy.get(Keys.FILES_MAX_BYTES));
    Index index = new Index(site.user(), scope.root());
    this.before = Scan.before(scope, index.load(), limits);
    index.update(before);
    this.snapshot =
        takesSnapshot(policy)
            ? Snapshot.take(
                Store.of(site.user()),
                new Snapshot.Request(
                    scope.root(),
                    secrets.mask(site.cwd().toString()),
                    before,
                    policy.get(Keys.SNAPSHOT_MAX_BYTES),
                    site.keys(),
                    secrets))
            : null;
  }

  static boolean takesSnapshot(Policy policy) {
    return policy.get(Keys.SNAPSHOT) || policy.get(Keys.ROLLBACK_ON_BREACH);
  }

  @Override
  public Policy effective(Policy given) {
    List<String> ignore = new ArrayList<>(given.get(Keys.FILES_IGNORE));
    scope.leftOut().stream().limit(MOST_LISTED).forEach(path -> ignore.add(path + "/**"));
    return given.with(Keys.FILES_IGNORE, Json.strings(ignore));
  }

  @Override
  public List<Path> denied() {
    Set<Path> denied = new TreeSet<>();
    for (Set<String> paths : List.of(before.nodes().keySet(), before.gaps().keySet())) {
      for (String path : paths) {
        if (scope.denies(path) != null && scope.denies(Names.parent(path)) == null) {
          denied.add(scope.root().resolve(Names.path(path)));
        }
      }
    }
    return List.copyOf(denied);
  }

  @Override
  public void begin(Journal journal) {
    List<String> leftOut = scope.leftOut();
    if (!leftOut.isEmpty()) {
      journal.append(
          new Note(
              "Docket's and git's own files, and directories that git ignores, are not watched",
              Json.object()
                  .put("count", leftOut.size())
                  .put(
                      "paths",
                      secrets.mask(Json.strings(leftOut.stream().limit(MOST_LISTED).toList())))));
    }
    if (scope.root().equals(Names.resolved(site.evidence().root()))) {
      journal.append(
          new Disclosure(
              "evidence-in-tree",
              "The evidence is kept in the watched directory itself; only Docket's own entries"
                  + " there are left out."));
    }
    disclose(
        journal,
        "watch-is-empty",
        "files.watch names what does not exist, or a link, which is not followed",
        scope.emptyWatches());
    journal.append(
        new TreeRead(
            "before",
            before.files(),
            summary(before)
                .put("roots", secrets.mask(Json.strings(policy.get(Keys.FILES_WATCH))))));
    if (snapshot != null) {
      describe(journal, snapshot);
    }
  }

  private JsonObject summary(Tree tree) {
    return Json.object()
        .put("tree_sha256", tree.digest())
        .put("unread", Snapshot.describe(tree.gaps(), secrets, MOST_LISTED));
  }

  private void describe(Journal journal, Snapshot taken) {
    Map<String, String> notCovered = taken.manifest().notCovered();
    long files =
        before.nodes().entrySet().stream()
            .filter(
                entry -> entry.getValue().hasContent() && !notCovered.containsKey(entry.getKey()))
            .count();
    TreeRead contents =
        new TreeRead(
            "contents",
            files,
            Json.object()
                .put("format", Manifest.FORMAT)
                .put("bytes_stored", taken.bytesStored())
                .put("bytes_watched", before.bytes())
                .put("not_covered", Snapshot.describe(notCovered, secrets, MOST_LISTED))
                .put("not_covered_count", notCovered.size())
                .put("store", secrets.mask(taken.hold().store().root().toString()))
                .put("hold", taken.hold().id())
                .put("manifest_sha256", taken.sha256())
                .put(
                    "evidence_in_tree",
                    Names.resolved(site.evidence().root()).startsWith(scope.root())));
    journal.append(contents);
    journal.append(
        new Operations("snapshot", contents.data().without("phase", "evidence_in_tree")));
    disclose(journal, "snapshot-incomplete", "The snapshot has no copy of", notCovered.keySet());
  }

  @Override
  public void finish(Journal journal, String docketNumber, boolean breached) {
    try (Presence self = presence;
        Hold hold = snapshot == null ? null : snapshot.hold()) {
      Tree after = Scan.after(scope, before, limits);
      List<Change> changes = before.changesTo(after);
      int overlaps = self == null ? 0 : self.overlaps();
      record(journal, changes, new Labels(secrets, hold));
      Map<String, String> unread = new TreeMap<>(after.gaps());
      if (after.overflowed()) {
        unread.put("(new files)", "there were too many to record them all");
      }
      journal.append(
          new TreeRead(
              "after",
              after.files(),
              summary(after)
                  .put("unread", Snapshot.describe(unread, secrets, MOST_LISTED))
                  .put(
                      "changes",
                      changes.stream().filter(change -> change.part(false) != null).count())
                  .put("overlapping_runs", overlaps)));
      Map<String, String> gaps = new TreeMap<>(before.gaps());
      gaps.putAll(unread);
      disclose(
          journal,
          "files-unread",
          "Changes may be missed in what could not be read",
          gaps.entrySet().stream().map(gap -> gap.getKey() + " (" + gap.getValue() + ")").toList());
      if (overlaps > 0 && !changes.isEmpty()) {
        journal.append(
            new Disclosure(
                "runs-overlapped",
                "Another run was at work in this tree at the same time, so some changes may be its"
                    + " own."));
      }
      if (snapshot != null) {
        if (breached && policy.get(Keys.ROLLBACK_ON_BREACH)) {
          JsonObject source =
              Json.object().put("docket_number", docketNumber).put("automatic", true);
          Rollback.run(
              Plan.ofChanges(changes, snapshot.manifest(), unread, overlaps, source),
              site,
              secrets,
              journal);
        }
        Path copy =
            site.evidence()
                .folder(Manifest.FOLDER)
                .resolve(Manifest.fileName(snapshot.hold().id()));
        PrivateFiles.replace(copy, out -> snapshot.hold().store().copy(snapshot.sha256(), out));
      }
    } catch (IOException e) {
      journal.append(
          new Disclosure(
              "files-failed",
              secrets.mask(
                  "The record of files could not be finished: "
                      + BadInputException.cause(e)
                      + ".")));
    }
  }

  private void record(Journal journal, List<Change> changes, Labels labels) throws IOException {
    Set<String> parents =
        changes.stream().map(change -> Names.parent(change.path())).collect(Collectors.toSet());
    for (Change change : changes) {
      JsonObject label = labels.of(change.path());
      Change file = change.part(false);
      Stream.of(file, change.part(true))
          .filter(Objects::nonNull)
          .forEach(part -> journal.append(new FileChanged(label, part)));
      String rule = scope.denies(change.path());
      // A directory that came or went with its files is not a further violation.
      if (rule != null
          && (file != null
              || change.verb().equals("modified")
              || !parents.contains(change.path()))) {
        journal.append(
            new WriteViolation(label.get("path").textOr(""), change.verb(), secrets.mask(rule)));
      }
    }
  }

  private void disclose(Journal journal, String kind, String lead, Collection<String> items) {
    if (!items.isEmpty()) {
      String more =
          items.size() > MOST_NAMED ? " and " + (items.size() - MOST_NAMED) + " more" : "";
      journal.append(
          new Disclosure(
              kind,
              secrets.mask(
                  lead
                      + ": "
                      + items.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                      + more
                      + ".")));
    }
  }
}
