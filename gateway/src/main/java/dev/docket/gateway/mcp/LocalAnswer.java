package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.rpc.LineReader;
import dev.docket.gateway.server.Exchange;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one HTTP request to a stdio server: plain JSON if one message is all, else events.
 */
final class LocalAnswer {
  private static final long MOST_UNREAD_BYTES = 64 << 20;

  final Exchange client;
  final Leg leg;
  private final @Nullable String session;

  /** The number that the request had in the server's pipe. */
  long sent;

  private int awaited;
  private boolean streaming;
  private long unread;

  /**
   * Awaits responses.
   *
   * @param session null for a stateless client, which reads some errors from the status
   */
  LocalAnswer(Exchange client, Leg leg, int awaited, @Nullable String session) {
    this.client = client;
    this.leg = leg;
    this.awaited = awaited;
    this.session = session;
  }

  void beginStream() {
    if (!streaming) {
      streaming = true;
      client.send(withSession(Wire.streamHead()));
      client.flush();
    }
  }

  /** Sends a message other than a response. A client that has stopped reading is cut off. */
  void push(byte[] message) {
    beginStream();
    unread = client.isWritable() ? 0 : unread + message.length;
    if (unread > MOST_UNREAD_BYTES) {
      client.cut();
    }
    client.send(
        new DefaultHttpContent(
            Unpooled.wrappedBuffer(
                "event: message\ndata: ".getBytes(UTF_8),
                LineReader.asLine(message),
                new byte[] {'\n'})));
    client.flush();
  }

  /**
   * Sends a response, or ends without one.
   *
   * @param errorCode as it was spelled; empty if it is no error
   */
  void respond(byte @Nullable [] response, String errorCode) {
    awaited--;
    if (response != null && awaited == 0 && !streaming) {
      HttpResponse whole =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1, status(errorCode), Unpooled.wrappedBuffer(response));
      whole
          .headers()
          .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
          .setInt(HttpHeaderNames.CONTENT_LENGTH, response.length);
      client.send(withSession(whole));
      return;
    }
    beginStream();
    if (response != null) {
      push(response);
    }
    if (awaited == 0) {
      client.send(LastHttpContent.EMPTY_LAST_CONTENT);
    }
  }

  private HttpResponseStatus status(String errorCode) {
    return switch (session == null ? errorCode : "") {
      case "-32601" -> HttpResponseStatus.NOT_FOUND;
      case "-32020", "-32021", "-32022", "-32602" -> HttpResponseStatus.BAD_REQUEST;
      default -> HttpResponseStatus.OK;
    };
  }

  private HttpResponse withSession(HttpResponse head) {
    if (session != null) {
      head.headers().set(Wire.SESSION, session);
    }
    return head;
  }
}
