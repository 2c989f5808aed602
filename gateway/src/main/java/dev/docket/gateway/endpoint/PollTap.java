package dev.docket.gateway.endpoint;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.call.Call;
import dev.docket.gateway.dialect.Meter;
import dev.docket.gateway.dialect.Reading;
import dev.docket.gateway.relay.Decoder;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import org.jspecify.annotations.Nullable;

/**
 * Reads a look at a background call, and bills that call if it has ended. Looking is itself free.
 */
final class PollTap implements Tap {
  private final Call call;
  private final Tap failures;
  private @Nullable Meter meter;
  private @Nullable Decoder decoder;
  private long bytes;

  PollTap(Call call, Tap failures) {
    this.call = call;
    this.failures = failures;
  }

  @Override
  public void head(HttpResponse head) {
    failures.head(head);
    if (head.status().codeClass() == HttpStatusClass.SUCCESS) {
      meter = new Meter(requireNonNull(call.dialect()), head.headers()::get, null);
      decoder = new Decoder(head.headers().get(HttpHeaderNames.CONTENT_ENCODING), meter::feed);
    }
  }

  @Override
  public ByteBuf content(ByteBuf piece, boolean last) {
    if (meter != null && decoder != null) {
      bytes += piece.readableBytes();
      decoder.feed(piece);
      if (last) {
        meter.endOfBody();
      }
      if (last || meter.sawEnd()) {
        Reading reading = meter.read(null);
        // An answer that names no model is not the call itself, as when a stream is resumed and
        // cut.
        if (reading.model() != null) {
          call.answered(reading, new Call.Delivery(200L, bytes));
        }
        close();
      }
    }
    return piece;
  }

  @Override
  public void clientLeft(boolean sent) {
    close();
  }

  @Override
  public Reply failed(Failure failure) {
    close();
    return failures.failed(failure);
  }

  private void close() {
    if (decoder != null) {
      decoder.close();
      decoder = null;
    }
  }
}
