package dev.docket.supervisor.mcpconfig;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Wraps and unwraps entries in a file's text. The original command moves into the arguments as it
 * was spelled, so the entry alone says how to put it back.
 */
final class Rewriter {
  private static final Pattern STRING =
      Pattern.compile(
          "(?s)\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"(?!\")))*+\"\"\"|'''.*?'''(?!')|\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'");
  private static final Pattern ITEM =
      Pattern.compile("(?s)(?:[\\s,]++|(?://|#)[^\\n]*+|/\\*.*?\\*/)*+(" + STRING + ")");
  private static final Pattern COMMA = Pattern.compile("\\s*+, ?");
  private static final Pattern DOCKET = Pattern.compile("(?i)(.*[/\\\\])?docket([^/\\\\]*\\.jar)?");

  /** Spaces inside the brackets tell a list that wrapping added from one that was there, empty. */
  private static final String ADDED_START = "[ ";

  private static final String ADDED_END = " ]";

  /** Text to put in place of a stretch of the file. */
  record Edit(int from, int to, String text) {}

  private Rewriter() {}

  /** Which of an entry's words is the wrapped command; -1 if it is not wrapped. */
  static int wrappedAt(List<String> words) {
    int dashes = words.indexOf("--");
    for (int i = 1; i < dashes && dashes + 1 < words.size(); i++) {
      String before = words.get(i - 1);
      if (words.get(i).equals("mcp")
          && (DOCKET.matcher(before).matches()
              || (before.endsWith(".jar") && words.indexOf("--name") == i + 1))) {
        return dashes + 1;
      }
    }
    return -1;
  }

  /** The edits that put words before an entry's command; none if its text cannot be followed. */
  static List<Edit> wrap(String text, ServerEntry entry, List<String> prefix) {
    Matcher command = at(STRING, text, entry.commandAt());
    if (command == null) {
      return List.of();
    }
    String launcher = quote(prefix.get(0));
    String items =
        prefix.stream().skip(1).map(word -> quote(word) + ", ").collect(Collectors.joining())
            + command.group();
    if (entry.argsAt() < 0) {
      return List.of(
          new Edit(
              command.start(),
              command.end(),
              launcher + entry.argsKey() + ADDED_START + items + ADDED_END));
    }
    int inside = entry.argsAt() + 1;
    return List.of(
        new Edit(command.start(), command.end(), launcher),
        new Edit(inside, inside, items + (entry.words().size() > 1 ? ", " : "")));
  }

  /** The edits that undo {@link #wrap}, also after a client has laid the file out anew. */
  static List<Edit> unwrap(String text, ServerEntry entry) {
    Matcher launcher = at(STRING, text, entry.commandAt());
    int wrapped = wrappedAt(entry.words());
    Matcher command = at(ITEM, text, entry.argsAt() + 1);
    for (int i = 1; i < wrapped && command != null; i++) {
      command = at(ITEM, text, command.end());
    }
    if (launcher == null || command == null) {
      return List.of();
    }
    if (text.startsWith(entry.argsKey() + ADDED_START, launcher.end())
        && text.startsWith(ADDED_END, command.end())
        && wrapped == entry.words().size() - 1) {
      return List.of(
          new Edit(launcher.start(), command.end() + ADDED_END.length(), command.group(1)));
    }
    Matcher comma = at(COMMA, text, command.end());
    return List.of(
        new Edit(launcher.start(), launcher.end(), command.group(1)),
        new Edit(entry.argsAt() + 1, comma == null ? command.end() : comma.end(), ""));
  }

  static String apply(String text, List<Edit> edits) {
    StringBuilder edited = new StringBuilder();
    int at = 0;
    for (Edit edit : edits.stream().sorted(Comparator.comparingInt(Edit::from)).toList()) {
      edited.append(text, at, edit.from()).append(edit.text());
      at = edit.to();
    }
    return edited.append(text, at, text.length()).toString();
  }

  private static @Nullable Matcher at(Pattern pattern, String text, int from) {
    Matcher matcher = pattern.matcher(text).region(Math.max(0, from), text.length());
    return from >= 0 && matcher.lookingAt() ? matcher : null;
  }

  /** A JSON string is a TOML string too. */
  private static String quote(String word) {
    return JsonText.compact(Json.of(word));
  }
}
