package dev.docket.gateway.upstream;

import io.netty.handler.codec.http.FullHttpRequest;
import org.jspecify.annotations.Nullable;

/** One request to an upstream, from before it has a connection until its answer ends. */
public final class UpstreamExchange {
  private final UpstreamListener listener;
  private @Nullable FullHttpRequest unsent;
  private @Nullable UpstreamConnection connection;

  UpstreamExchange(FullHttpRequest request, UpstreamListener listener) {
    this.unsent = request;
    this.listener = listener;
  }

  void begin(UpstreamConnection ready) {
    FullHttpRequest request = unsent;
    unsent = null;
    if (request == null) {
      ready.rest();
      return;
    }
    connection = ready;
    listener.sent();
    ready.send(request, listener);
  }

  void unreachable(String why) {
    if (unsent != null) {
      cancel();
      listener.failed(new Failure(Failure.Kind.UNREACHABLE, why));
    }
  }

  /** Stops or resumes reading the answer, so that a slow client holds the upstream back. */
  public void setReading(boolean reading) {
    if (connection != null && connection.serves(listener)) {
      connection.setReading(reading);
    }
  }

  /** Ends the exchange if it has not ended. The listener hears nothing more. */
  public void cancel() {
    if (unsent != null) {
      unsent.release();
      unsent = null;
    }
    if (connection != null && connection.serves(listener)) {
      connection.close();
    }
  }
}
