package dev.docket.supervisor.mcpconfig;

import dev.docket.ledger.text.BadInputException;
import dev.docket.supervisor.policy.PolicyFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Finds the servers in Codex's TOML. */
final class TomlEntries {
  private static final String HOLDER = "mcp_servers";
  private static final Pattern KEY =
      Pattern.compile("(?:[^=\"'\\n]++|\"[^\"\\n]*+\"|'[^'\\n]*+')++=[ \\t]*+");

  private final String text;
  private final List<Integer> lineStarts = new ArrayList<>(List.of(0));

  private TomlEntries(String text) {
    this.text = text;
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      lineStarts.add(at + 1);
    }
  }

  static List<ServerEntry> of(String text) {
    TomlParseResult toml = Toml.parse(text);
    if (toml.hasErrors()) {
      throw new BadInputException(
          "line " + toml.errors().get(0).position().line() + ": not valid TOML");
    }
    TomlEntries reader = new TomlEntries(text);
    List<ServerEntry> entries = new ArrayList<>();
    if (toml.get(HOLDER) instanceof TomlTable servers) {
      for (String name : servers.keySet()) {
        if (servers.get(List.of(name)) instanceof TomlTable server) {
          entries.add(reader.entry(name, server));
        }
      }
    }
    entries.sort(Comparator.comparingInt(ServerEntry::commandAt));
    return entries;
  }

  private ServerEntry entry(String name, TomlTable server) {
    MatchResult command = key(server, "command");
    MatchResult args = key(server, "args");
    return new ServerEntry(
        name,
        PolicyFile.toJson(server),
        command == null ? -1 : command.end(),
        args == null ? -1 : args.end(),
        command == null ? "" : argsKey(command));
  }

  /** The key as it was typed, dotted or not, up to its value. */
  private @Nullable MatchResult key(TomlTable server, String name) {
    TomlPosition position = server.inputPositionOf(name);
    if (position == null) {
      return null;
    }
    Matcher key =
        KEY.matcher(text)
            .region(
                text.offsetByCodePoints(lineStarts.get(position.line() - 1), position.column() - 1),
                text.length());
    return key.lookingAt() ? key.toMatchResult() : null;
  }

  private String argsKey(MatchResult command) {
    String before = text.substring(text.lastIndexOf('\n', command.start()) + 1, command.start());
    String key = command.group().replaceFirst("(.*)command", "$1args");
    return (before.isBlank() ? (text.contains("\r\n") ? "\r\n" : "\n") + before : ", ") + key;
  }
}
