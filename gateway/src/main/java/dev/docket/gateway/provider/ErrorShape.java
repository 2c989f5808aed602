package dev.docket.gateway.provider;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Map;

/** How a provider words an error, so that Docket's own reach the agent's SDK as ordinary ones. */
public enum ErrorShape {
  OPENAI,
  ANTHROPIC,
  GOOGLE,
  BEDROCK,
  OLLAMA;

  public JsonObject body(int status, String code, String message) {
    JsonObject error = Json.object().put("message", message);
    return switch (this) {
      case OPENAI ->
          Json.object()
              .put(
                  "error",
                  error
                      .put(
                          "type",
                          status == 402
                              ? "insufficient_quota"
                              : status >= 500 ? "server_error" : "invalid_request_error")
                      .put("code", code)
                      .put("param", Json.NULL));
      case ANTHROPIC ->
          Json.object().put("type", "error").put("error", error.put("type", anthropicType(status)));
      case GOOGLE ->
          Json.object().put("error", error.put("code", status).put("status", googleStatus(status)));
      case BEDROCK -> error;
      case OLLAMA -> Json.object().put("error", message);
    };
  }

  /** Headers that the provider's SDK reads an error by. */
  public Map<String, String> headers(int status) {
    if (this != BEDROCK) {
      return Map.of();
    }
    String type =
        status == 429
            ? "Throttling"
            : status >= 500 ? "ServiceUnavailable" : status == 400 ? "Validation" : "AccessDenied";
    return Map.of("x-amzn-errortype", type + "Exception");
  }

  private static String anthropicType(int status) {
    return switch (status) {
      case 402 -> "billing_error";
      case 403 -> "permission_error";
      case 413 -> "request_too_large";
      case 429 -> "rate_limit_error";
      default -> status >= 500 ? "api_error" : "invalid_request_error";
    };
  }

  private static String googleStatus(int status) {
    return switch (status) {
      case 402, 429 -> "RESOURCE_EXHAUSTED";
      case 403 -> "PERMISSION_DENIED";
      default -> status >= 500 ? "UNAVAILABLE" : "INVALID_ARGUMENT";
    };
  }
}
