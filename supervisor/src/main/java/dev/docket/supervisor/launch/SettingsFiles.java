package dev.docket.supervisor.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads agents' settings. A missing file is empty; one that cannot be read stops the run. */
final class SettingsFiles {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*(?:export\\s+)?(\\w+)\\s*=\\s*(?:\"([^\"]*)\"|'([^']*)'|(\\S*)).*");

  private SettingsFiles() {}

  static String text(Path file) {
    return Files.isRegularFile(file) ? UserFile.read(file) : "";
  }

  /** A JSON file, in which comments and trailing commas are allowed. */
  static JsonObject json(Path file) {
    return json(text(file), file);
  }

  static JsonObject json(String text, Object place) {
    try {
      return Json.object().putAll(text.isBlank() ? Json.ABSENT : JsonReader.relaxed(text));
    } catch (MalformedJsonException e) {
      // The parser's words can quote the file, which may hold keys.
      throw new BadInputException(
          place
              + " is not valid JSON "
              + e.reason().replaceFirst("^.*\\(", "(")
              + ", so Docket cannot tell which endpoint the agent uses");
    }
  }

  static Map<String, String> dotenv(Path file) {
    Map<String, String> variables = new HashMap<>();
    text(file)
        .lines()
        .map(ASSIGNMENT::matcher)
        .filter(Matcher::matches)
        .forEach(
            line ->
                variables.put(
                    line.group(1),
                    Stream.of(line.group(2), line.group(3), line.group(4))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse("")));
    return variables;
  }

  /** The first object with the second laid over it, at every depth. */
  static JsonObject merge(Json under, Json over) {
    JsonObject merged = Json.object().putAll(under);
    Json.object()
        .putAll(over)
        .forEach(
            (name, value) ->
                merged.put(
                    name, value instanceof JsonObject ? merge(merged.get(name), value) : value));
    return merged;
  }

  /** An object that holds only a value, at a path. */
  static Json nest(Json value, String... path) {
    Json nested = value;
    for (int i = path.length - 1; i >= 0; i--) {
      nested = Json.object().put(path[i], nested);
    }
    return nested;
  }

  @CanIgnoreReturnValue
  static Path write(Path file, String text) throws IOException {
    PrivateFiles.replace(file, out -> out.write(text.getBytes(UTF_8)));
    return file;
  }
}
