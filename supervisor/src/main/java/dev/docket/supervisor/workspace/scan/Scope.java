package dev.docket.supervisor.workspace.scan;

import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which paths a run watches. {@code deny_write} beats all but the exclusion of Docket's own files.
 */
public final class Scope {
  private final Path root;
  private final Set<Path> own;
  private final List<String> watched;
  private final boolean everything;
  private final PathRules watch;
  private final PathRules ignore;
  private final PathRules deny;
  private final GitIgnores git;
  private final SortedSet<String> leftOut = new ConcurrentSkipListSet<>();
  private volatile boolean learning = true;

  /**
   * Settles the scope.
   *
   * @param root with its links resolved
   * @param own Docket's files and directories, likewise
   */
  public Scope(Path root, Policy policy, Set<Path> own, Map<String, String> environment) {
    this.root = root;
    this.own = own;
    this.watched =
        policy.get(Keys.FILES_WATCH).stream().map(rule -> PathRules.relative(rule, root)).toList();
    this.everything = watched.stream().anyMatch(rule -> rule.matches("(\\.\\./?)*"));
    this.watch =
        new PathRules(
            policy.get(Keys.FILES_WATCH).stream()
                .filter(rule -> !PathRules.relative(rule, root).isEmpty())
                .toList(),
            root,
            false);
    this.ignore = new PathRules(policy.get(Keys.FILES_IGNORE), root, true);
    this.deny = new PathRules(policy.get(Keys.FILES_DENY_WRITE), root, true);
    this.git = new GitIgnores(root, environment);
    Stream.concat(
            watched.stream(),
            policy.get(Keys.FILES_DENY_WRITE).stream().map(rule -> PathRules.relative(rule, root)))
        .filter(Names::isOutside)
        .map(rule -> PathRules.stem(rule).equals(rule) ? rule : Names.parent(PathRules.stem(rule)))
        .forEach(outside::add);
    own.stream()
        .filter(path -> path.startsWith(root))
        .forEach(path -> leftOut.add(Names.spell(root.relativize(path))));
  }

  /** The places beyond the root that the policy names. */
  final Set<String> outside = new TreeSet<>();

  public Path root() {
    return root;
  }

  /**
   * What Docket left out of its own accord: its files, git's, and the directories that git ignores.
   */
  public List<String> leftOut() {
    return List.copyOf(leftOut);
  }

  /** The plain paths in {@code watch} at which nothing stands, or only a link. */
  public List<String> emptyWatches() {
    return watched.stream()
        .filter(rule -> PathRules.stem(rule).equals(rule))
        .filter(
            rule ->
                !Files.exists(root.resolve(Names.path(rule)))
                    || Files.isSymbolicLink(root.resolve(Names.path(rule))))
        .toList();
  }

  /** The {@code deny_write} rule that a path falls under, or null. */
  public @Nullable String denies(String path) {
    return deny.match(path);
  }

  void enter(Path directory) {
    if (learning) {
      git.learn(directory);
    }
  }

  void freeze() {
    learning = false;
  }

  boolean isOwn(Path file) {
    return own.contains(file) || file.equals(root);
  }

  /**
   * Whether a path is git's own or a directory that git ignores, and {@code watch} does not name
   * it.
   */
  boolean isShunned(String path, Path file, boolean directory) {
    boolean store = path.equals(".git") || path.endsWith("/.git");
    if (!(store || (directory && git.ignores(file))) || watched.contains(path)) {
      return false;
    }
    if (learning) {
      leftOut.add(path);
      if (!store) {
        git.learnTracked();
      }
    }
    return true;
  }

  boolean records(String path, boolean shunned) {
    return deny.match(path) != null
        || (ignore.match(path) == null
            && (shunned
                ? isNamed(path) || (git.tracks(path) && isWatched(path))
                : isWatched(path)));
  }

  boolean descends(String path, boolean shunned) {
    return deny.reachInto(path)
        || records(path, shunned)
        || (ignore.match(path) == null
            && (shunned
                ? watched.stream().anyMatch(rule -> Names.isWithin(rule, path)) || git.tracks(path)
                : watch.reachInto(path)));
  }

  private boolean isWatched(String path) {
    return (everything && !Names.isOutside(path)) || watch.match(path) != null;
  }

  /**
   * Whether a rule of {@code watch} that starts inside a directory that was left out fits a path.
   */
  private boolean isNamed(String path) {
    String rule = watch.match(path);
    return rule != null
        && leftOut.stream()
            .anyMatch(directory -> Names.isWithin(PathRules.relative(rule, root), directory));
  }
}
