package dev.docket.gateway.mcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.dialect.Frames;
import dev.docket.gateway.dialect.SseFrames;
import dev.docket.gateway.mcp.inspect.Inspector;
import dev.docket.gateway.mcp.inspect.Leg;
import dev.docket.gateway.mcp.inspect.Outcome;
import dev.docket.gateway.mcp.rpc.LineReader;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.relay.Decoder;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shows the inspector each message of a remote server's answer, be that JSON or events. */
final class RemoteAnswer implements Tap {
  private static final Pattern ENDPOINT = Pattern.compile("(?m)^event: ?endpoint$");
  private static final Pattern EVENT_ID = Pattern.compile("(?m)^id:");
  private static final byte[] BOM = "\uFEFF".getBytes(UTF_8);
  private static final String GONE = "the MCP server ended without answering";

  private final Exchange client;
  private final Inspector inspector;
  private final Leg leg;
  private final boolean modern;
  private final Commits commits;
  private final Function<String, @Nullable String> postbox;
  private final boolean hasSession;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private @Nullable Decoder decoder;
  private @Nullable Frames events;
  private int status;
  private boolean begun;
  private boolean redirected;
  private boolean resumable;
  private boolean carriesSession;

  RemoteAnswer(
      Exchange client,
      Inspector inspector,
      Leg leg,
      boolean modern,
      Commits commits,
      Function<String, @Nullable String> postbox) {
    this.client = client;
    this.inspector = inspector;
    this.leg = leg;
    this.modern = modern;
    this.commits = commits;
    this.postbox = postbox;
    this.hasSession = client.request().headers().contains(Wire.SESSION);
  }

  @Override
  public void head(HttpResponse head) {
    status = head.status().code();
    HttpHeaders headers = head.headers();
    redirected = status / 100 == 3 && headers.contains(HttpHeaderNames.LOCATION);
    if (redirected) {
      // A client that followed it would leave Docket, and its calls would go unrecorded.
      head.setStatus(HttpResponseStatus.BAD_GATEWAY);
      headers.clear().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON);
    } else if (HttpUtil.getContentLength(head, -1L) != 0
        && status != 204
        && !client.request().method().equals(HttpMethod.HEAD)) {
      Frames frames =
          headers
                  .get(HttpHeaderNames.CONTENT_TYPE, "")
                  .toLowerCase(Locale.ROOT)
                  .contains(Wire.EVENTS)
              ? new SseFrames(this::event)
              : null;
      events = frames;
      decoder =
          new Decoder(
              headers.get(HttpHeaderNames.CONTENT_ENCODING),
              frames == null ? this::gather : frames::feed);
      headers.remove(HttpHeaderNames.CONTENT_LENGTH).remove(HttpHeaderNames.CONTENT_ENCODING);
    }
  }

  private void gather(byte[] bytes, int offset, int length) {
    if (out.size() <= Frames.MAX_EVENT_BYTES) {
      out.write(bytes, offset, length);
    }
  }

  @Override
  public ByteBuf content(ByteBuf piece, boolean last) {
    if (decoder != null) {
      decoder.feed(piece);
    }
    piece.release();
    if (last) {
      finish();
    } else if (events == null) {
      return Unpooled.EMPTY_BUFFER;
    }
    byte[] ready = out.toByteArray();
    out.reset();
    return Unpooled.wrappedBuffer(ready);
  }

  private void event(Frames.Frame frame) {
    if (frame.rawLength() >= BOM.length
        && Arrays.equals(
            frame.raw(), frame.rawOffset(), frame.rawOffset() + BOM.length, BOM, 0, BOM.length)
        && !begun) {
      // Clients skip a byte-order mark at the start of a stream, and read the event behind it.
      begun = true;
      Frames rest = new SseFrames(this::event);
      rest.feed(frame.raw(), frame.rawOffset() + BOM.length, frame.rawLength() - BOM.length);
      return;
    }
    begun = true;
    String fields = fieldsBesideData(frame);
    resumable |= hasSession && EVENT_ID.matcher(fields).find();
    byte[] payload =
        Arrays.copyOfRange(
            frame.payload(), frame.payloadOffset(), frame.payloadOffset() + frame.payloadLength());
    byte[] changed = null;
    if (ENDPOINT.matcher(fields).find()) {
      carriesSession = true;
      changed = requireNonNullElse(postbox.apply(new String(payload, UTF_8)), "").getBytes(UTF_8);
    } else if (payload.length > 0) {
      changed = inspector.fromServer(payload, leg);
    } else if (frame.rawLength() > Frames.MAX_EVENT_BYTES) {
      changed = new byte[0];
    }
    if (changed == null) {
      frame.copyTo(out::write);
    } else if (changed.length > 0) {
      out.writeBytes((fields + "data: ").getBytes(ISO_8859_1));
      out.writeBytes(LineReader.asLine(changed));
      out.write('\n');
    }
  }

  private static String fieldsBesideData(Frames.Frame frame) {
    StringBuilder fields = new StringBuilder();
    new String(frame.raw(), frame.rawOffset(), frame.rawLength(), ISO_8859_1)
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("data:"))
        .forEach(line -> fields.append(line).append('\n'));
    return fields.toString();
  }

  private void finish() {
    closeDecoder();
    if (events != null) {
      events.finish();
    } else if (out.size() > 0) {
      Span body = inspector.read(out.toByteArray());
      // An acknowledgement or an error page is no message.
      byte[] changed =
          body.exists() || (status / 100 == 2 && status != 202)
              ? inspector.fromServer(body, leg)
              : null;
      if (changed != null || out.size() > Frames.MAX_EVENT_BYTES) {
        out.reset();
        out.writeBytes(requireNonNullElse(changed, new byte[0]));
      }
    }
    if (redirected) {
      String why = "the MCP server redirects; put its new URL in the policy";
      out.writeBytes(first(inspector.abandon(leg, Outcome.NOT_SENT, why), why).getBytes(UTF_8));
    } else if (status == 202 || resumable) {
      inspector.detach(leg);
    } else {
      List<String> errors =
          lost(status / 100 == 4 ? Outcome.PROTOCOL_ERROR : Outcome.UNKNOWN, GONE);
      out.writeBytes(events == null ? new byte[0] : Wire.events(errors).getBytes(UTF_8));
    }
    if (status == 404
        || (status / 100 == 2 && client.request().method().equals(HttpMethod.DELETE))) {
      inspector.abandonDetached(leg.session(), GONE);
    }
  }

  /** Gives up this exchange's requests and, if it was an HTTP+SSE stream, its session's. */
  @CanIgnoreReturnValue
  private List<String> lost(Outcome outcome, String why) {
    return carriesSession
        ? inspector.abandonDetached(leg.session(), why)
        : inspector.abandon(leg, outcome, why);
  }

  private static String first(List<String> errors, String why) {
    return errors.isEmpty() ? Rpc.error("null", Rpc.SERVER_LOST, why) : errors.get(0);
  }

  private void closeDecoder() {
    if (decoder != null) {
      decoder.close();
    }
  }

  @Override
  public void clientLeft(boolean sent) {
    closeDecoder();
    if (resumable) {
      inspector.detach(leg);
    } else {
      lost(!sent ? Outcome.NOT_SENT : modern ? Outcome.CANCELLED : Outcome.UNKNOWN, GONE);
    }
  }

  @Override
  public Reply failed(Failure failure) {
    closeDecoder();
    String why = failure.message();
    if (resumable) {
      // The client will resume the stream, and learns then whether the server is still there.
      inspector.detach(leg);
      return Wire.error(502, why);
    }
    List<String> errors =
        lost(failure.kind() == Failure.Kind.UNREACHABLE ? Outcome.NOT_SENT : Outcome.UNKNOWN, why);
    if (events != null) {
      commits.then(() -> Wire.push(client, errors));
    } else if (status == 0 && client.request().headers().contains("last-event-id")) {
      List<String> orphans = inspector.abandonDetached(leg.session(), why);
      if (!orphans.isEmpty()) {
        return new Reply(200, Map.of(), Wire.EVENTS, Wire.events(orphans));
      }
    }
    return Wire.json(502, first(errors, why));
  }
}
