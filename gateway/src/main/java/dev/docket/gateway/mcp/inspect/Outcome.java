package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.json.Json;
import java.util.Locale;

/** How a request ended. */
public enum Outcome {
  RESULT(Json.TRUE),
  TOOL_ERROR(Json.FALSE),
  PROTOCOL_ERROR(Json.FALSE),
  NOT_SENT(Json.FALSE),
  CANCELLED(Json.NULL),
  INPUT_REQUIRED(Json.NULL),
  TASK_PENDING(Json.NULL),
  UNKNOWN(Json.NULL);

  /** Null where nobody knows whether the tool did its work. */
  @SuppressWarnings("ImmutableEnumChecker") // Only literals.
  final Json ok;

  final String word = name().toLowerCase(Locale.ROOT);

  Outcome(Json ok) {
    this.ok = ok;
  }

  /** The outcome that a response, or a finished task, states. */
  static Outcome of(Span answer) {
    return !answer.get("error").isNothing()
        ? PROTOCOL_ERROR
        : answer.get("result").get("isError").isTrue() ? TOOL_ERROR : RESULT;
  }
}
