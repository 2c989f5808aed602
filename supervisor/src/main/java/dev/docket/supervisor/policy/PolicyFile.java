package dev.docket.supervisor.policy;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Spelling;
import dev.docket.ledger.text.UserFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** Reads a policy from TOML. Anything unknown is an error, because a misspelt cap is no cap. */
public final class PolicyFile {
  public static final String USUAL_NAME = "docket.toml";

  private final Path file;
  private final TomlParseResult toml;

  private PolicyFile(Path file) {
    this.file = file;
    String text = UserFile.read(file);
    if (text.isBlank()) {
      // As a failed write leaves it. Reading it as no caps would be the costly guess.
      throw new BadInputException(file + " is empty; to run with no policy, leave out -p");
    }
    this.toml = Toml.parse(text);
  }

  /**
   * Reads a file.
   *
   * @throws BadInputException naming the first fault and its line
   */
  public static Policy load(Path file) {
    try {
      return new PolicyFile(file).read();
    } catch (StackOverflowError e) {
      throw new BadInputException(file + ": its lists or tables are nested too deeply");
    }
  }

  private Policy read() {
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      throw new BadInputException(
          file + ":" + error.position().line() + ": not valid TOML: " + error.getMessage());
    }
    Policy policy = Policy.DEFAULT;
    for (String section : toml.keySet()) {
      Map<String, Key<?>> keys = new HashMap<>();
      Keys.all().stream()
          .filter(key -> key.section().equals(section))
          .forEach(key -> keys.put(key.name(), key));
      if (!(toml.get(List.of(section)) instanceof TomlTable table)) {
        throw fault(
            List.of(section),
            keys.isEmpty()
                ? "the key " + section + " stands outside any section" + suggest(section, "")
                : section + " must be a section, written [" + section + "]");
      }
      if (keys.isEmpty()) {
        throw fault(
            List.of(section),
            "unknown section ["
                + section
                + "]"
                + Spelling.suggest(section, Keys.all().stream().map(Key::section).toList()));
      }
      // These two say something by being there, even with every key left at its default.
      if (section.equals(Keys.FILES_WATCH.section())) {
        policy = policy.with(Keys.FILES_WATCH, Json.strings(policy.get(Keys.FILES_WATCH)));
      } else if (section.equals(Keys.EGRESS_MODE.section())) {
        policy = policy.with(Keys.EGRESS_MODE, Json.of(policy.get(Keys.EGRESS_MODE)));
      }
      for (String name : table.keySet()) {
        policy = set(policy, keys.get(name), List.of(section, name));
      }
    }
    return policy;
  }

  private Policy set(Policy policy, @Nullable Key<?> key, List<String> path) {
    if (key == null) {
      throw fault(
          path, "unknown key " + String.join(".", path) + suggest(path.get(1), path.get(0)));
    }
    try {
      return policy.with(key, toJson(toml.get(path)));
    } catch (BadInputException e) {
      throw fault(path, key + " " + e.getMessage());
    }
  }

  /** The nearest key of any section, since a right key in the wrong section is a common slip. */
  private static String suggest(String typed, String section) {
    Key<?> nearest =
        Collections.min(
            Keys.all(),
            Comparator.comparingInt(
                (Key<?> key) ->
                    2 * Spelling.distance(typed, key.name())
                        + (key.section().equals(section) ? 0 : 3)));
    return "; did you mean "
        + nearest.name()
        + (nearest.section().equals(section) ? "" : " under [" + nearest.section() + "]")
        + "?";
  }

  /** A TOML value as JSON. */
  public static Json toJson(@Nullable Object value) {
    if (value instanceof TomlTable table) {
      JsonObject object = Json.object();
      table.keySet().forEach(name -> object.put(name, toJson(table.get(List.of(name)))));
      return object;
    } else if (value instanceof TomlArray array) {
      return Json.array(array.toList(), PolicyFile::toJson);
    } else if (value instanceof Long whole) {
      return Json.of(whole);
    } else if (value instanceof Double real && Double.isFinite(real)) {
      return new Json.Numeral(real.toString());
    }
    return value instanceof Boolean flag ? Json.of(flag) : Json.of(String.valueOf(value));
  }

  private BadInputException fault(List<String> path, String what) {
    TomlPosition position = toml.inputPositionOf(path);
    return new BadInputException(
        file + (position == null ? "" : ":" + position.line()) + ": " + what);
  }
}
