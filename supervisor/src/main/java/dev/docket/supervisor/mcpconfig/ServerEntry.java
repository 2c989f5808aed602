package dev.docket.supervisor.mcpconfig;

import dev.docket.ledger.json.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * One server in a client's file.
 *
 * @param commandAt where the value of {@code command} starts in the text; -1 if there is none
 * @param argsAt likewise for {@code args}
 * @param argsKey what to write after the command's value to start a missing {@code args}
 */
record ServerEntry(String name, Json value, int commandAt, int argsAt, String argsKey) {
  /** The command and its arguments; none unless all are strings. */
  List<String> words() {
    Json args = value.get("args");
    List<Json> words =
        Stream.concat(Stream.of(value.get("command")), args.items().stream()).toList();
    return (args.exists() && !(args instanceof Json.Array))
            || words.stream().anyMatch(word -> word.text() == null)
        ? List.of()
        : words.stream().map(word -> word.textOr("")).toList();
  }
}
