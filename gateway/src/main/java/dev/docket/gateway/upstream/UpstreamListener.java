package dev.docket.gateway.upstream;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;

/**
 * Hears one exchange with an upstream, on the gateway's thread. It ends in a last piece or a
 * failure.
 */
public interface UpstreamListener {
  /** The request has been handed to a connection. */
  void sent();

  void head(HttpResponse head);

  /** A piece of the body, which the listener now owns. */
  void content(HttpContent content);

  /** Everything that has arrived so far has been delivered. */
  void caughtUp();

  void failed(Failure failure);

  /**
   * Offers the connection of an answer that switches protocols. It still has its HTTP codec.
   *
   * @return whether the listener has taken it
   */
  default boolean switched(HttpResponse head, Channel channel) {
    return false;
  }
}
