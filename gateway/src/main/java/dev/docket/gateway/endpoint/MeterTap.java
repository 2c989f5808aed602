package dev.docket.gateway.endpoint;

import static java.util.Objects.requireNonNullElse;

import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.call.Call;
import dev.docket.gateway.dialect.Dialect;
import dev.docket.gateway.dialect.Meter;
import dev.docket.gateway.dialect.Reading;
import dev.docket.gateway.relay.Decoder;
import dev.docket.gateway.relay.Tap;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Failure;
import dev.docket.ledger.event.Disclosure;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import org.jspecify.annotations.Nullable;

/** Meters an answer as it passes, and settles its call however it ends. */
final class MeterTap implements Tap {
  private final Call call;
  private final @Nullable Dialect dialect;
  private final boolean hideUsageEvent;
  private final ModelEndpoint endpoint;
  private final @Nullable CacheFill fill;
  private @Nullable Long status;
  private @Nullable Meter meter;
  private @Nullable Decoder decoder;

  /** What the client is to get of the piece in hand. */
  private @Nullable ByteBuf filtered;

  private boolean filtering;
  private boolean billed;
  private long bytes;

  MeterTap(
      Call call,
      @Nullable Dialect dialect,
      boolean hideUsageEvent,
      ModelEndpoint endpoint,
      @Nullable CacheFill fill) {
    this.fill = fill;
    this.call = call;
    this.dialect = dialect;
    this.hideUsageEvent = hideUsageEvent;
    this.endpoint = endpoint;
  }

  @Override
  public void head(HttpResponse head) {
    HttpHeaders headers = head.headers();
    status = (long) head.status().code();
    call.report(status >= 500 ? Breaker.Outcome.FAILED : Breaker.Outcome.HEALTHY);
    if (head.status().codeClass() != HttpStatusClass.SUCCESS) {
      // The provider's message is not recorded: it can quote the key or the prompt.
      call.failed(status, "http_error", "the provider answered HTTP " + status);
      if (head.status().codeClass() == HttpStatusClass.REDIRECTION
          && !endpoint.holdsRedirect(headers)) {
        endpoint
            .services()
            .journal()
            .append(
                new Disclosure(
                    "redirect",
                    "The upstream of "
                        + endpoint.route().name()
                        + " redirected a call; if the agent followed, that call was not metered."));
      }
    } else if (dialect != null) {
      meter = new Meter(dialect, headers::get, hideUsageEvent ? this::pass : null);
      decoder = new Decoder(headers.get(HttpHeaderNames.CONTENT_ENCODING), meter::feed);
      filtering = meter.filters() && !decoder.isBroken();
      if (filtering) {
        headers.remove(HttpHeaderNames.CONTENT_LENGTH).remove(HttpHeaderNames.CONTENT_ENCODING);
      }
      if (fill != null) {
        fill.head(head);
      }
    }
  }

  @Override
  public ByteBuf content(ByteBuf piece, boolean last) {
    bytes += piece.readableBytes();
    if (meter == null || decoder == null) {
      return piece;
    }
    ByteBuf passed = filtering ? piece.alloc().ioBuffer(piece.readableBytes()) : piece;
    filtered = filtering ? passed : null;
    decoder.feed(piece);
    if (last) {
      meter.endOfBody();
    }
    filtered = null;
    if (filtering) {
      piece.release();
    }
    if (fill != null) {
      fill.add(passed);
    }
    if (meter.sawEnd()) {
      // A client acts on a stream's last event without waiting for the body to end.
      bill(null);
    }
    return passed;
  }

  private void pass(byte[] event, int offset, int length) {
    if (filtered != null) {
      filtered.writeBytes(event, offset, length);
    }
  }

  @Override
  public void completed() {
    end(null);
  }

  @Override
  public void clientLeft(boolean sent) {
    if (sent) {
      end("the client hung up before the answer was complete");
    } else {
      call.failed(null, "client_left", "the client hung up before the request was sent");
    }
  }

  @Override
  public Reply failed(Failure failure) {
    call.report(billed ? Breaker.Outcome.UNKNOWN : Breaker.Outcome.FAILED);
    if (status != null || failure.kind() == Failure.Kind.STALLED) {
      end(
          failure.kind() == Failure.Kind.STALLED
              ? "the answer stalled"
              : "the provider cut its answer short");
    } else {
      call.failed(null, ModelEndpoint.code(failure), failure.message());
      if (failure.kind() == Failure.Kind.RESET) {
        endpoint
            .services()
            .journal()
            .append(
                new Disclosure(
                    "unanswered-call",
                    "A connection to "
                        + endpoint.route().name()
                        + " broke before any answer. The call is taken as not billed, but may have"
                        + " been."));
      }
    }
    return ModelEndpoint.failed(failure, endpoint.route(), endpoint.services().secrets());
  }

  private void end(@Nullable String cut) {
    if (decoder != null) {
      decoder.close();
    }
    bill(cut);
  }

  private void bill(@Nullable String cut) {
    if (!billed) {
      billed = true;
      call.answered(
          meter == null ? Reading.none(requireNonNullElse(cut, "no answer came")) : meter.read(cut),
          new Call.Delivery(status, bytes, fill == null || cut != null ? null : fill.keeper()));
    }
  }
}
