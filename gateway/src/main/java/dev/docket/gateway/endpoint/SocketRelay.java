package dev.docket.gateway.endpoint;

import dev.docket.gateway.net.Channels;
import dev.docket.gateway.net.Headers;
import dev.docket.gateway.net.Splice;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.relay.Commits;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.upstream.Failure;
import dev.docket.gateway.upstream.UpstreamListener;
import dev.docket.gateway.upstream.Upstreams;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;

/** Carries a WebSocket's handshake, and then its bytes, which are not metered. */
final class SocketRelay implements UpstreamListener {
  private final Exchange client;
  private final Tap tap;
  private boolean ended;

  private SocketRelay(Exchange client, Tap tap) {
    this.client = client;
    this.tap = tap;
  }

  static void start(
      Exchange client,
      Origin origin,
      FullHttpRequest request,
      Tap tap,
      Upstreams upstreams,
      Commits commits) {
    request
        .headers()
        .set(HttpHeaderNames.CONNECTION, "Upgrade")
        .set(HttpHeaderNames.UPGRADE, HttpHeaderValues.WEBSOCKET);
    SocketRelay relay = new SocketRelay(client, tap);
    client.onClientGone(() -> relay.end(() -> tap.clientLeft(false)));
    commits.then(() -> upstreams.send(origin, request, relay));
  }

  private void end(Runnable how) {
    if (!ended) {
      ended = true;
      how.run();
    }
  }

  @Override
  public boolean switched(HttpResponse head, Channel server) {
    end(tap::completed);
    Channel near = client.switchProtocols(head);
    if (near == null) {
      Channels.close(server);
    } else {
      Splice.join(near, server);
      HttpClientCodec codec = server.pipeline().get(HttpClientCodec.class);
      codec.removeOutboundHandler();
      // Not while it is decoding; until then it passes bytes on as they are.
      server
          .eventLoop()
          .execute(
              () -> {
                if (server.isActive()) {
                  server.pipeline().remove(codec);
                }
              });
    }
    return true;
  }

  @Override
  public void sent() {}

  /** The server has declined, and its answer is an ordinary one. */
  @Override
  public void head(HttpResponse head) {
    end(
        () -> {
          tap.head(head);
          tap.completed();
        });
    Headers.stripHopByHop(head.headers());
    HttpUtil.setTransferEncodingChunked(head, !HttpUtil.isContentLengthSet(head));
    client.send(head);
  }

  @Override
  public void content(HttpContent content) {
    client.send(content);
  }

  @Override
  public void caughtUp() {
    client.flush();
  }

  @Override
  public void failed(Failure failure) {
    if (ended) {
      client.cut();
    }
    end(() -> client.reply(tap.failed(failure)));
  }
}
