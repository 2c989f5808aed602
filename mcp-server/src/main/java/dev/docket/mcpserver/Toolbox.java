package dev.docket.mcpserver;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tools in the protocol's own JSON, which is the same in both eras. */
record Toolbox(List<Tool> tools, io.modelcontextprotocol.json.McpJsonMapper mapper) {
  /**
   * Stands in for the SDK's validator, which the jar leaves out. {@link Schema#check} does its
   * work.
   */
  static final io.modelcontextprotocol.json.schema.JsonSchemaValidator CHECKED_BY_THE_TOOLBOX =
      (schema, value) ->
          io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse.asValid(null);

  <T> T definition(Tool tool, Class<T> type) {
    Tool.Definition definition = tool.definition();
    return as(
        type,
        Json.object()
            .put("name", definition.name())
            .put("description", definition.description())
            .put("inputSchema", definition.input().toJson())
            .put("outputSchema", definition.output().toJson())
            .put(
                "annotations",
                Json.object()
                    .put("readOnlyHint", definition.readOnly())
                    .put("destructiveHint", false)
                    .put("openWorldHint", false)));
  }

  <T> T call(Tool tool, @Nullable Map<String, Object> arguments, Class<T> type) {
    try {
      JsonObject given =
          Json.object()
              .putAll(
                  JsonReader.parse(
                      mapper.writeValueAsString(requireNonNullElse(arguments, Map.of()))));
      tool.definition().input().check(given);
      Json result = tool.call(given);
      return as(
          type,
          text(JsonText.compact(result)).put("isError", false).put("structuredContent", result));
    } catch (BadInputException | MalformedJsonException e) {
      return as(type, text(String.valueOf(e.getMessage())).put("isError", true));
    } catch (IOException e) {
      return as(type, text(BadInputException.cause(e)).put("isError", true));
    }
  }

  private static JsonObject text(String text) {
    return Json.object()
        .put(
            "content",
            new Json.Array(List.of(Json.object().put("text", text).put("type", "text"))));
  }

  private <T> T as(Class<T> type, Json value) {
    try {
      return mapper.readValue(JsonText.compact(value), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
