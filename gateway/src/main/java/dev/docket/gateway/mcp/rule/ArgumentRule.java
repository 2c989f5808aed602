package dev.docket.gateway.mcp.rule;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Denies calls by the value of an argument.
 *
 * @param argument fits a member's name, or its dotted path; all that the member holds is looked at
 */
public record ArgumentRule(Glob tool, Glob argument, List<Glob> matches) {
  private static final int MOST_DEPTH = 64;
  private static final int LONGEST_PATH = 4096;

  /** All from the first bracket on counts as wild, since only the glob knows where a class ends. */
  private static final Pattern WILD = Pattern.compile("(?s)[*?]|\\[.*");

  /**
   * Reads one table of {@code tools.deny_arguments}.
   *
   * @throws BadInputException if it is not a rule
   */
  public static ArgumentRule parse(Json rule) {
    Json matches = rule.get("matches");
    List<Json> patterns = matches instanceof Json.Array ? matches.items() : List.of(matches);
    JsonObject unknown = Json.object().putAll(rule).without("tool", "argument", "matches");
    if (unknown.size() > 0) {
      throw new BadInputException(
          "has the unknown key " + unknown.name(0) + "; a rule has tool, argument and matches");
    } else if (patterns.isEmpty()) {
      throw new BadInputException("has a rule whose matches is empty");
    }
    return new ArgumentRule(
        glob(rule.get("tool").or(Json.of("*")), "tool"),
        glob(rule.get("argument").or(Json.of("*")), "argument"),
        patterns.stream().map(pattern -> glob(pattern, "matches")).toList());
  }

  private static Glob glob(Json pattern, String key) {
    if (pattern.textOr("").isBlank()) {
      throw new BadInputException(
          "has a rule whose " + key + " is not a glob in quotes, such as \"*.env\"");
    }
    return new Glob(pattern.textOr(""));
  }

  public Json toJson() {
    return Json.object()
        .put("argument", argument.pattern())
        .put("tool", tool.pattern())
        .put("matches", Json.strings(matches.stream().map(Glob::pattern).toList()));
  }

  /** The path of the first value that this rule forbids, if there is one. */
  @Nullable String offence(Span arguments) {
    return offence(arguments, "", false, 0);
  }

  private @Nullable String offence(Span value, String path, boolean chosen, int depth) {
    if (depth > MOST_DEPTH) {
      return path + ", which nests too deeply to be checked";
    } else if (!value.isObject() && !value.isArray()) {
      return chosen && forbids(value.isString() ? value.text() : value.toString()) ? path : null;
    }
    for (Span item : value.items()) {
      String found = offence(item, path, chosen, depth + 1);
      if (found != null) {
        return found;
      }
    }
    for (Map.Entry<String, Span> member : value.members().entrySet()) {
      String inner = path.isEmpty() ? member.getKey() : path + "." + member.getKey();
      boolean within = chosen || argument.matches(member.getKey()) || argument.matches(inner);
      String found = offence(member.getValue(), inner, within, depth + 1);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean forbids(String value) {
    return fits(value)
        || ((value.length() <= LONGEST_PATH || value.startsWith("/")) && fits(asPath(value)));
  }

  /** A glob walks a long text slowly, so the text is first searched for the glob's plain parts. */
  private boolean fits(String value) {
    if (value.length() <= LONGEST_PATH) {
      return Glob.anyMatches(matches, value);
    }
    String lower = value.toLowerCase(Locale.ROOT);
    for (Glob glob : matches) {
      if (WILD.splitAsStream(glob.pattern()).allMatch(lower::contains) && glob.matches(value)) {
        return true;
      }
    }
    return false;
  }

  /** The value as a file server would resolve it, on any system and without touching the disk. */
  private static String asPath(String value) {
    String slashed = value.strip().replace('\\', '/');
    Deque<String> parts = new ArrayDeque<>();
    for (String part : slashed.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return (slashed.startsWith("/") ? "/" : "") + String.join("/", parts);
  }
}
