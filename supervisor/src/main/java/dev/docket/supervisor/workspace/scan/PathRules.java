package dev.docket.supervisor.workspace.scan;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A policy's list of path globs. A rule that fits a directory takes in all that lies in it. */
final class PathRules {
  private final List<Rule> rules = new ArrayList<>();

  /**
   * One glob.
   *
   * @param stem its text up to the first wildcard, in lower case
   * @param anywhere whether it also fits a bare name at any depth
   */
  private record Rule(String written, List<Glob> globs, String stem, boolean anywhere) {}

  /**
   * Reads the rules.
   *
   * @param floating whether a rule without a slash fits a name at any depth
   */
  PathRules(List<String> written, Path root, boolean floating) {
    for (String rule : written) {
      String glob = relative(rule, root).replaceFirst("(^|/)\\*\\*$", "");
      boolean anywhere = floating && !rule.replaceFirst("/$", "").contains("/");
      List<Glob> globs =
          Stream.of(
                  glob,
                  glob.replaceAll("(^|/)\\*\\*/", "$1"),
                  Glob.quote(glob).replace("[*]", "*").replace('?', '/'))
              .map(form -> new Glob(form.isEmpty() ? "*" : form))
              .distinct()
              .toList();
      rules.add(
          new Rule(rule, globs, anywhere ? "" : stem(glob).toLowerCase(Locale.ROOT), anywhere));
    }
  }

  /** A rule as seen from the root, however it was typed. */
  static String relative(String rule, Path root) {
    if (rule.isBlank() || rule.contains("\0")) {
      throw new BadInputException("a path in [files] is empty or holds a zero byte");
    }
    Path typed = Names.path(rule);
    return Names.spell(
        root.relativize(
            typed.isAbsolute() ? Names.resolved(typed) : root.resolve(typed).normalize()));
  }

  static String stem(String glob) {
    return glob.split("[*?\\[]", 2)[0];
  }

  /** The rule, as written, that fits a path or a directory above it; null if none does. */
  @Nullable String match(String path) {
    for (Rule rule : rules) {
      for (String up = path; !up.isEmpty(); up = Names.parent(up)) {
        if (Glob.anyMatches(rule.globs, up)
            || (rule.anywhere
                && Glob.anyMatches(rule.globs, up.substring(up.lastIndexOf('/') + 1)))) {
          return rule.written;
        }
      }
    }
    return null;
  }

  /** Whether a rule could fit something in a directory. */
  boolean reachInto(String directory) {
    String prefix = directory.toLowerCase(Locale.ROOT) + "/";
    return rules.stream()
        .anyMatch(rule -> rule.stem.startsWith(prefix) || prefix.startsWith(rule.stem));
  }
}
