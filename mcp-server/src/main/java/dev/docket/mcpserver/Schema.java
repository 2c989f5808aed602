package dev.docket.mcpserver;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.util.ArrayList;
import java.util.List;

/** The JSON Schema of an object, built member by member. */
final class Schema {
  private final JsonObject properties = Json.object();
  private final List<String> required = new ArrayList<>();

  /** Adds a member that is always there. */
  @CanIgnoreReturnValue
  Schema with(String name, String type, String description) {
    required.add(name);
    return optional(name, type, description);
  }

  /** Adds a member that may be left out. */
  @CanIgnoreReturnValue
  Schema optional(String name, String type, String description) {
    properties.put(name, Json.object().put("description", description).put("type", type));
    return this;
  }

  /** Adds a list of objects. */
  @CanIgnoreReturnValue
  Schema list(String name, Schema item, String description) {
    required.add(name);
    properties.put(
        name,
        Json.object()
            .put("description", description)
            .put("items", item.toJson())
            .put("type", "array"));
    return this;
  }

  Json toJson() {
    return Json.object()
        .put("additionalProperties", false)
        .put("properties", properties)
        .put("required", Json.strings(required))
        .put("type", "object");
  }

  /**
   * Checks arguments, whose members are strings, integers or booleans.
   *
   * @throws BadInputException naming the first that does not fit
   */
  void check(JsonObject arguments) {
    for (String name : required) {
      if (arguments.get(name).isNothing()) {
        throw new BadInputException("the argument " + name + " is missing");
      }
    }
    arguments.forEach(
        (name, value) -> {
          String type = properties.get(name).get("type").text();
          String found =
              value instanceof Json.Text
                  ? "string"
                  : value instanceof Json.Whole
                      ? "integer"
                      : value.isTrue() || value.equals(Json.FALSE) ? "boolean" : "";
          if (type == null) {
            throw new BadInputException("there is no argument " + Printable.shorten(name, 60));
          } else if (!value.isNothing() && !type.equals(found)) {
            throw new BadInputException("the argument " + name + " must be of type " + type);
          }
        });
  }

  /** The members of a value that this schema names, less those that are null. */
  JsonObject select(Json value) {
    JsonObject selected = Json.object();
    properties.forEach((name, property) -> selected.put(name, value.get(name).or(Json.ABSENT)));
    return selected;
  }
}
