package dev.docket.javaagent.tool;

import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells an MCP call's arguments as JSON, for the gateway to digest. */
final class Arguments {
  private Arguments() {}

  static String json(@Nullable Object value) {
    if (value instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .map(member -> json(String.valueOf(member.getKey())) + ":" + json(member.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(Arguments::json).collect(Collectors.joining(",", "[", "]"));
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value);
    }
    StringBuilder text = new StringBuilder("\"");
    value
        .toString()
        .chars()
        .forEach(
            c ->
                text.append(
                    c < ' ' || c == '"' || c == '\\'
                        ? String.format("\\u%04x", c)
                        : String.valueOf((char) c)));
    return text.append('"').toString();
  }
}
