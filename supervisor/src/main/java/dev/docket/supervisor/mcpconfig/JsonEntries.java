package dev.docket.supervisor.mcpconfig;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Finds the servers in the JSON of Claude Code, Claude Desktop, Cursor, VS Code and Gemini CLI. */
final class JsonEntries {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** The paths of the objects that hold servers, with a line feed before each name. */
  private static final Pattern HOLDER =
      Pattern.compile("(\nprojects\n.*)?\nmcpServers|(\nmcp)?\nservers|\nmcp\\.servers");

  private JsonEntries() {}

  static List<ServerEntry> of(String text) {
    List<ServerEntry> entries = new ArrayList<>();
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text.toCharArray())) {
      if (parser.nextToken() != null) {
        walk(parser, "", entries);
      }
      if (parser.nextToken() != null) {
        throw new BadInputException(
            "line "
                + parser.currentLocation().getLineNr()
                + ": there is more after the JSON value");
      }
    } catch (JacksonException e) {
      throw new BadInputException(
          (e.getLocation() == null
                  ? ""
                  : "line "
                      + e.getLocation().getLineNr()
                      + ", column "
                      + e.getLocation().getColumnNr()
                      + ": ")
              + "not valid JSON");
    }
    return entries;
  }

  private static void walk(JsonParser parser, String path, List<ServerEntry> entries) {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren();
      return;
    }
    boolean holder = HOLDER.matcher(path).matches();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      if (parser.nextToken() == JsonToken.START_OBJECT && holder) {
        entries.add(entry(parser, name));
      } else {
        walk(parser, path + "\n" + name, entries);
      }
    }
  }

  private static ServerEntry entry(JsonParser parser, String name) {
    JsonObject value = Json.object();
    Map<String, Integer> places = new HashMap<>();
    for (String member = parser.nextName(); member != null; member = parser.nextName()) {
      parser.nextToken();
      boolean repeated =
          places.put(member, (int) parser.currentTokenLocation().getCharOffset()) != null;
      Json read = strings(parser);
      value.put(member, repeated ? Json.NULL : read);
    }
    return new ServerEntry(
        name,
        value,
        places.getOrDefault("command", -1),
        places.getOrDefault("args", -1),
        ", \"args\": ");
  }

  /** A string or a list of them; null stands for anything else. */
  private static Json strings(JsonParser parser) {
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      List<Json> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(strings(parser));
      }
      return new Json.Array(items);
    }
    parser.skipChildren();
    return parser.currentToken() == JsonToken.VALUE_STRING
        ? Json.of(parser.getString())
        : Json.NULL;
  }
}
