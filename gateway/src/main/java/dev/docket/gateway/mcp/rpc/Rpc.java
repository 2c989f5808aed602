package dev.docket.gateway.mcp.rpc;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Docket needs to know of the protocol, and the answers that it gives itself. */
public final class Rpc {
  public static final String CALL = "tools/call";

  public static final String CANCELLED = "notifications/cancelled";
  public static final String VERSION = "io.modelcontextprotocol/protocolVersion";

  public static final int PARSE_ERROR = -32700;
  public static final int INVALID_REQUEST = -32600;
  public static final int HEADER_MISMATCH = -32020;

  /** Docket's own codes lie outside the range that JSON-RPC reserves. */
  public static final int NOT_SENT = 4030;

  public static final int SERVER_LOST = 5020;

  private static final List<String> ENVELOPE = List.of("id", "method", "params");
  private static final List<String> PARAMS = List.of("name", "arguments", "uri");

  private Rpc() {}

  public static String method(Span message) {
    return message.get("method").text();
  }

  public static boolean isRequest(Span message) {
    return message.get("method").exists() && !message.get("id").isNothing();
  }

  /** Whether it follows the stateless revision, 2026-07-28, or a later one. */
  public static boolean isModern(Span message) {
    return message.get("params").get("_meta").get(VERSION).exists();
  }

  /** Why a server might read a client's message otherwise than policy does; null if none could. */
  public static @Nullable String ambiguity(Span message) {
    Span params = message.get("params");
    if (!message.isObject()) {
      return "it is not a JSON object";
    } else if (hasLookAlike(message, ENVELOPE) || hasLookAlike(params, PARAMS)) {
      return "a member's name differs from one of the protocol's only in case";
    } else if (message.get("method").exists() && !message.get("method").isString()) {
      return "its method is not a string";
    }
    String method = method(message);
    if (!method.equals(CALL)) {
      return method.trim().equalsIgnoreCase(CALL)
          ? "its method is a misspelling of tools/call"
          : null;
    } else if (!isRequest(message)) {
      return "it is a tools/call without an id";
    } else if (!params.get("name").isString()) {
      return "it is a tools/call without a tool's name";
    }
    Span arguments = params.get("arguments");
    return arguments.isNothing() || arguments.isObject() ? null : "its arguments are not an object";
  }

  /** Some JSON libraries, Go's among them, match member names whatever their case. */
  private static boolean hasLookAlike(Span object, List<String> names) {
    for (String member : object.members().keySet()) {
      for (String name : names) {
        if (name.equalsIgnoreCase(member) && !name.equals(member)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A message's id as it was spelled, if it has one that an answer can carry. */
  public static String id(Span message) {
    Span id = message.get("id");
    return id.isNothing() || id.isObject() || id.isArray() ? "null" : id.toString();
  }

  public static String error(String id, int code, String why) {
    return answer(id, "error", Json.object().put("code", code).put("message", "Docket: " + why));
  }

  /** A refusal as a tool's own failure, which the model gets to read. */
  public static String denial(Span call, String why) {
    Json text = Json.object().put("text", "Docket refused this call: " + why).put("type", "text");
    return answer(
        id(call),
        "result",
        Json.object()
            .put("content", new Json.Array(List.of(text)))
            .put("isError", true)
            .putIfPresent("resultType", isModern(call) ? "complete" : null));
  }

  private static String answer(String id, String member, Json value) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + id
        + ",\""
        + member
        + "\":"
        + JsonText.compact(value)
        + "}";
  }
}
