package dev.docket.gateway.relay;

import dev.docket.gateway.net.Headers;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import dev.docket.gateway.upstream.UpstreamExchange;
import dev.docket.gateway.upstream.UpstreamListener;
import dev.docket.gateway.upstream.Upstreams;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One exchange's passage: each piece of the answer goes on as it arrives, at the client's pace. */
public final class Relay implements UpstreamListener {
  private final Exchange client;
  private final Commits commits;
  private final Tap tap;
  private List<HttpObject> arrived = new ArrayList<>(2);
  private @Nullable UpstreamExchange upstream;
  private boolean sent;
  private boolean answering;
  private boolean ended;

  private Relay(Exchange client, Commits commits, Tap tap) {
    this.client = client;
    this.commits = commits;
    this.tap = tap;
  }

  /**
   * The client's request, readdressed. It shares the client's headers.
   *
   * @param body which the request takes over
   */
  public static FullHttpRequest readdress(
      Exchange client, Origin origin, String target, ByteBuf body) {
    HttpRequest head = client.request();
    HttpHeaders headers = head.headers();
    Headers.stripHopByHop(headers);
    headers.set(HttpHeaderNames.HOST, origin.authority());
    if (body.isReadable()
        || headers.contains(HttpHeaderNames.CONTENT_LENGTH)
        || head.method().equals(HttpMethod.POST)) {
      headers.setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
    }
    return new DefaultFullHttpRequest(
        HttpVersion.HTTP_1_1, head.method(), target, body, headers, EmptyHttpHeaders.INSTANCE);
  }

  /** Sends a request once the events so far are written, and relays its answer to the client. */
  public static void start(
      Exchange client,
      Origin origin,
      FullHttpRequest request,
      Tap tap,
      Upstreams upstreams,
      Commits commits) {
    Relay relay = new Relay(client, commits, tap);
    client.onClientGone(relay::clientGone);
    commits.then(
        () -> {
          if (relay.ended) {
            request.release();
          } else {
            relay.upstream = upstreams.send(origin, request, relay);
          }
        });
  }

  @Override
  public void sent() {
    sent = true;
    client.releaseBody();
  }

  @Override
  public void head(HttpResponse head) {
    answering = true;
    head.setProtocolVersion(HttpVersion.HTTP_1_1);
    Headers.stripHopByHop(head.headers());
    tap.head(head);
    int status = head.status().code();
    if (!HttpUtil.isContentLengthSet(head) && status != 204 && status != 304) {
      HttpUtil.setTransferEncodingChunked(head, true);
    }
    arrived.add(head);
  }

  @Override
  public void content(HttpContent content) {
    boolean last = content instanceof LastHttpContent;
    ByteBuf piece = tap.content(content.content(), last);
    arrived.add(content.replace(piece));
    if (last) {
      ended = true;
      tap.completed();
    }
  }

  @Override
  public void caughtUp() {
    if (arrived.isEmpty()) {
      return;
    }
    List<HttpObject> batch = arrived;
    arrived = new ArrayList<>(2);
    if (commits.failure() != null) {
      setReading(false);
    }
    commits.then(
        () -> {
          batch.forEach(client::send);
          client.flush();
          if (!ended) {
            client.onDrained(() -> setReading(true));
            setReading(client.isWritable());
          }
        });
  }

  private void setReading(boolean reading) {
    if (upstream != null) {
      upstream.setReading(reading);
    }
  }

  @Override
  public void failed(Failure failure) {
    ended = true;
    Reply reply = tap.failed(failure);
    caughtUp();
    commits.then(answering ? client::cut : () -> client.reply(reply));
  }

  private void clientGone() {
    if (upstream != null) {
      upstream.cancel();
    }
    arrived.forEach(ReferenceCountUtil::release);
    arrived.clear();
    if (!ended) {
      ended = true;
      tap.clientLeft(sent);
    }
  }
}
