package dev.docket.supervisor.workspace.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Which directories git ignores. The rules are read during the first scan and then stand still, so
 * that an agent cannot hide its work by editing them.
 */
final class GitIgnores {
  private static final long LARGEST_FILE = 1 << 20;

  private final Path root;
  private final Map<String, String> environment;

  /** For each directory in a repository, the rules that reach it; the last to fit decides. */
  private final Map<Path, List<Rule>> rules = new ConcurrentHashMap<>();

  private @Nullable NavigableSet<String> tracked;

  private record Rule(Path base, PathMatcher matcher, boolean anchored, boolean negated) {}

  GitIgnores(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
    Path above = requireNonNull(root.getRoot());
    for (Path name : root) {
      learn(above);
      above = above.resolve(name);
      if (ignores(above)) {
        // The user chose to work in an ignored directory, so that repository's rules do not count.
        rules.clear();
      }
    }
  }

  /** Reads the rules that a directory adds to those of its parent. */
  void learn(Path directory) {
    Path parent = directory.getParent();
    List<Rule> inherited = parent == null ? null : rules.get(parent);
    if (directory.resolve(".git").toFile().exists()) {
      Path settings =
          Path.of(
              environment.getOrDefault(
                  "XDG_CONFIG_HOME", environment.getOrDefault("HOME", "/") + "/.config"));
      inherited = extend(List.of(), directory, settings.resolve("git/ignore"));
      inherited = extend(inherited, directory, directory.resolve(".git/info/exclude"));
    }
    if (inherited != null) {
      rules.put(directory, extend(inherited, directory, directory.resolve(".gitignore")));
    }
  }

  private static List<Rule> extend(List<Rule> inherited, Path base, Path file) {
    if (!file.toFile().isFile() || file.toFile().length() > LARGEST_FILE) {
      return inherited;
    }
    List<Rule> all = new ArrayList<>(inherited);
    try {
      UserFile.read(file)
          .lines()
          .map(String::stripTrailing)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .forEach(line -> add(all, base, line));
      return all;
    } catch (BadInputException e) {
      // Without its rules more is watched, never less.
      return inherited;
    }
  }

  private static void add(List<Rule> all, Path base, String line) {
    String glob = line.replaceFirst("^!", "").replaceFirst("/$", "");
    String java =
        glob.replaceFirst("^/", "")
            .replaceAll("[{}]", "\\\\$0")
            .replace("[^", "[!")
            .replaceAll("(^|/)\\*\\*/", "$1{**/,}");
    try {
      all.add(
          new Rule(
              base,
              base.getFileSystem().getPathMatcher("glob:" + java),
              glob.contains("/"),
              line.startsWith("!")));
    } catch (PatternSyntaxException e) {
      // To git, too, a malformed rule fits nothing.
    }
  }

  boolean ignores(Path directory) {
    List<Rule> reaching = null;
    for (Path up = directory.getParent(); up != null && reaching == null; up = up.getParent()) {
      reaching = rules.get(up);
    }
    boolean ignored = false;
    for (Rule rule : requireNonNullElse(reaching, List.<Rule>of())) {
      if (rule.matcher.matches(
          rule.anchored ? rule.base.relativize(directory) : directory.getFileName())) {
        ignored = !rule.negated;
      }
    }
    return ignored;
  }

  /** Asks git, once, for the files that it tracks in spite of its rules. */
  synchronized void learnTracked() {
    if (tracked != null) {
      return;
    }
    tracked = new TreeSet<>();
    ProcessBuilder git =
        new ProcessBuilder(
                "git",
                "-c",
                "core.fsmonitor=false",
                "ls-files",
                "-z",
                "--cached",
                "--ignored",
                "--exclude-standard")
            .directory(root.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    try {
      Process process = git.start();
      CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS).execute(process::destroyForcibly);
      tracked.addAll(
          List.of(new String(process.getInputStream().readAllBytes(), UTF_8).split("\0", -1)));
    } catch (IOException e) {
      // Without git the rules alone decide.
    }
  }

  /** Whether git tracks a file at or below an ignored path. */
  synchronized boolean tracks(String path) {
    return tracked != null
        && (tracked.contains(path)
            || requireNonNullElse(tracked.ceiling(path + "/"), "").startsWith(path + "/"));
  }
}
