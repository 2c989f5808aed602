package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.provider.Provider;
import dev.docket.gateway.provider.Route;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/** Requests that must not be passed on as they are, whatever the policy says. */
final class Hazards {
  /** The status that makes a client drop its WebSocket and make the same call over HTTP. */
  static final int USE_HTTP = 426;

  private Hazards() {}

  static boolean isSocket(HttpRequest head) {
    return head.headers().containsValue(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET, true);
  }

  static @Nullable Refusal of(Route route, HttpRequest head, String path, boolean relaysSockets) {
    HttpHeaders headers = head.headers();
    if (!relaysSockets && isSocket(head)) {
      return Refusal.lasting(
          USE_HTTP, "websocket", "calls over a WebSocket cannot be metered; use HTTP");
    }
    if (isUnclear(path) || headers.contains("x-http-method-override")) {
      return Refusal.lasting(
          400,
          "ambiguous_request",
          "the request's path or method can be read in more than one way");
    }
    if (isSigned(head)
        && !route
            .upstream()
            .origin()
            .authority()
            .equalsIgnoreCase(headers.get(HttpHeaderNames.HOST))) {
      return Refusal.lasting(
          403,
          "signed_for_gateway",
          "this call is signed for Docket's loopback address, so AWS would reject it. Set"
              + " AWS_BEARER_TOKEN_BEDROCK to a Bedrock API key, or use the Java agent");
    }
    if (!route.chosen()
        && route.provider().equals(Provider.OPENAI)
        && headers.contains("api-key")) {
      return Refusal.lasting(
          403,
          "azure_key",
          "an Azure key was about to go to OpenAI, because the client preferred OPENAI_BASE_URL."
              + " Pass --upstream openai=https://RESOURCE.openai.azure.com/openai");
    }
    return null;
  }

  /**
   * Whether the upstream might resolve the decoded path to another than the one classified here.
   */
  private static boolean isUnclear(String path) {
    for (int i = 0; i < path.length(); i++) {
      char c = path.charAt(i);
      if (c < ' ' || c == '#' || c == ';' || c == '?' || c == '\\') {
        return true;
      }
    }
    return path.contains("/./")
        || path.contains("/../")
        || path.endsWith("/.")
        || path.endsWith("/..");
  }

  /** Whether an AWS signature covers the request's host and body. */
  static boolean isSigned(HttpRequest head) {
    String authorization = head.headers().get(HttpHeaderNames.AUTHORIZATION);
    return authorization != null && authorization.startsWith("AWS4-");
  }
}
