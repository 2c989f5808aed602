package dev.docket.gateway.relay;

import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpResponse;

/**
 * Watches, and may change, an answer on its way to the client. Exactly one of its endings is
 * called.
 */
public interface Tap {
  /** Sees the answer's head, whose headers it may change. */
  default void head(HttpResponse head) {}

  /** Takes over a piece of the body, and gives what the client is to get in its place. */
  default ByteBuf content(ByteBuf piece, boolean last) {
    return piece;
  }

  /** The whole answer has passed. Events recorded here are written before its last bytes go out. */
  default void completed() {}

  /**
   * The client has left.
   *
   * @param sent whether the upstream has the request
   */
  default void clientLeft(boolean sent) {}

  /** The upstream failed. If nothing of its answer was sent, the client gets this reply. */
  Reply failed(Failure failure);
}
