package dev.docket.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Map;
import java.util.TreeMap;

/** A whole answer that Docket gives itself. */
public record Reply(int status, Map<String, String> headers, String contentType, String body) {
  public static Reply json(int status, Json body) {
    return new Reply(status, Map.of(), "application/json", JsonText.compact(body));
  }

  /** An error that belongs to no provider. */
  public static Reply error(int status, String code, String message) {
    return error(ErrorShape.OPENAI, status, code, message);
  }

  /** An error in a provider's own shape. */
  public static Reply error(ErrorShape shape, int status, String code, String message) {
    return new Reply(
        status,
        shape.headers(status),
        "application/json",
        JsonText.compact(shape.body(status, code, "Docket: " + message)));
  }

  /** A refusal, with the headers that tell SDKs whether and when to try again. */
  public static Reply refusal(ErrorShape shape, Refusal refusal) {
    Reply reply =
        error(shape, refusal.status(), refusal.code(), refusal.message())
            .with("x-docket-refusal", refusal.code());
    Long wait = refusal.retryAfterSeconds();
    return wait == null
        ? reply.with("x-should-retry", "false")
        : reply.with("retry-after", wait.toString());
  }

  public Reply with(String header, String value) {
    Map<String, String> more = new TreeMap<>(headers);
    more.put(header, value);
    return new Reply(status, more, contentType, body);
  }

  public Reply withStatus(int other) {
    return new Reply(other, headers, contentType, body);
  }

  FullHttpResponse toResponse() {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
    headers.forEach(response.headers()::set);
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, contentType)
        .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes());
    return response;
  }
}
