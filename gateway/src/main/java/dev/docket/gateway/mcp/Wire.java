package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Verdict;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the HTTP transports share. */
public final class Wire {
  static final String SESSION = "mcp-session-id";
  static final String EVENTS = "text/event-stream";

  private static final Pattern OTHER_CHARSET =
      Pattern.compile("(?i)charset\\s*+=\\s*+\"?+(?!utf-?8\\b)");
  private static final Pattern ENCODED = Pattern.compile("=\\?base64\\?(.*)\\?=");

  private Wire() {}

  /** Hands a request's body to the inspector, with the checks that only HTTP needs. */
  static Verdict inspect(
      Exchange exchange,
      Inspector inspector,
      Leg leg,
      Function<Span, Verdict.@Nullable Refuse> objection) {
    byte[] body = ByteBufUtil.getBytes(exchange.body());
    HttpHeaders headers = exchange.request().headers();
    if (headers.getAll(HttpHeaderNames.CONTENT_TYPE).stream()
            .anyMatch(type -> OTHER_CHARSET.matcher(type).find())
        || !headers
            .get(HttpHeaderNames.CONTENT_ENCODING, "identity")
            .equalsIgnoreCase("identity")) {
      return inspector.refuse(body, "null", Rpc.PARSE_ERROR, "it is not declared as plain UTF-8");
    }
    return inspector.fromClient(
        body,
        leg,
        message ->
            contradicts(headers, message)
                ? inspector.refuse(
                    body,
                    Rpc.id(message),
                    Rpc.HEADER_MISMATCH,
                    "its Mcp-Method or Mcp-Name header differs from its body")
                : objection.apply(message));
  }

  /** A router may act on the headers, where policy has read the body. */
  private static boolean contradicts(HttpHeaders headers, Span message) {
    String method = Rpc.method(message);
    return headers.getAll("mcp-method").stream().anyMatch(stated -> !stated.equals(method))
        || (method.equals(Rpc.CALL)
            && headers.getAll("mcp-name").stream()
                .anyMatch(
                    stated -> !message.get("params").get("name").text().equals(decode(stated))));
  }

  private static @Nullable String decode(String value) {
    Matcher encoded = ENCODED.matcher(value);
    try {
      return encoded.matches()
          ? new String(Base64.getDecoder().decode(encoded.group(1)), UTF_8)
          : value;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  static Reply reply(Verdict.Refuse refusal) {
    return json(refusal.status(), refusal.answer());
  }

  static Reply json(int status, String body) {
    return new Reply(status, Map.of(), "application/json", body);
  }

  static Reply error(int status, String why) {
    return json(status, Rpc.error("null", Rpc.NOT_SENT, why));
  }

  static Reply accepted() {
    return new Reply(202, Map.of(), "text/plain", "");
  }

  /** The head of a stream of events. */
  public static HttpResponse streamHead() {
    HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    head.headers()
        .set(HttpHeaderNames.CONTENT_TYPE, EVENTS)
        .set(HttpHeaderNames.CACHE_CONTROL, "no-cache");
    HttpUtil.setTransferEncodingChunked(head, true);
    return head;
  }

  static String events(List<String> messages) {
    return messages.stream()
        .map(message -> "event: message\ndata: " + message + "\n\n")
        .collect(Collectors.joining());
  }

  /** Sends messages on a stream that has begun. */
  static void push(Exchange stream, List<String> messages) {
    stream.send(new DefaultHttpContent(Unpooled.wrappedBuffer(events(messages).getBytes(UTF_8))));
    stream.flush();
  }

  static String randomId() {
    return UUID.randomUUID().toString().replace("-", "");
  }
}
