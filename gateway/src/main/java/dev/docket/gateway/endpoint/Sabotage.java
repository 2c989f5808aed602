package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Breaker;
import dev.docket.gateway.call.Call;
import dev.docket.gateway.fault.Fault;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does a call's injected faults to its exchange. The meter still sees the true answer, so the bill
 * is true.
 */
final class Sabotage {
  private final Map<Fault.Kind, Fault> faults;
  private final Exchange exchange;
  private final Call call;
  private final ModelEndpoint endpoint;

  Sabotage(Map<Fault.Kind, Fault> faults, Exchange exchange, Call call, ModelEndpoint endpoint) {
    this.faults = faults;
    this.exchange = exchange;
    this.call = call;
    this.endpoint = endpoint;
  }

  /** Sends the call, late or not at all, and spoils its answer. */
  void strike(Runnable send) {
    Fault delay = faults.get(Fault.Kind.DELAY);
    if (delay == null) {
      intercept(send);
      return;
    }
    Runnable cancel = Channels.later(exchange.loop(), delay.duration(), () -> intercept(send));
    exchange.onClientGone(
        () -> {
          cancel.run();
          call.failed(null, "client_left", "the client hung up before the request was sent");
        });
  }

  private void intercept(Runnable send) {
    Fault status = faults.get(Fault.Kind.STATUS);
    if (status != null) {
      int code = (int) status.size();
      fail(
          (long) code,
          () ->
              exchange.reply(
                  Reply.error(
                      endpoint.route().provider().errors(),
                      code,
                      "injected",
                      "this error was injected on purpose")));
    } else if (faults.containsKey(Fault.Kind.DROP)) {
      fail(null, () -> exchange.abort(false));
    } else if (faults.containsKey(Fault.Kind.RESET)) {
      fail(null, () -> exchange.abort(true));
    } else {
      if (Stream.of(Fault.Kind.TRUNCATE, Fault.Kind.CORRUPT, Fault.Kind.SLOW)
          .anyMatch(faults::containsKey)) {
        exchange.holdBack(this::spoil);
      }
      send.run();
    }
  }

  private void fail(@Nullable Long status, Runnable answer) {
    call.report(status == null || status >= 500 ? Breaker.Outcome.FAILED : Breaker.Outcome.UNKNOWN);
    call.failed(status, "injected_fault", "the call was failed on purpose, and not sent");
    endpoint.services().commits().then(answer);
  }

  private void spoil(HttpResponse head, byte[] body) {
    Fault corrupt = faults.get(Fault.Kind.CORRUPT);
    for (int i = 0; corrupt != null && i < body.length; i++) {
      if (Math.ceil((i + 1) * corrupt.size()) > Math.ceil(i * corrupt.size())) {
        body[i] = (byte) (body[i] ^ 0x55);
      }
    }
    Fault slow = faults.get(Fault.Kind.SLOW);
    Fault truncate = faults.get(Fault.Kind.TRUNCATE);
    Channels.later(
        exchange.loop(),
        slow == null ? Duration.ZERO : slow.duration(),
        () -> {
          exchange.send(head);
          if (truncate == null) {
            exchange.send(new DefaultLastHttpContent(Unpooled.wrappedBuffer(body)));
          } else {
            exchange.send(
                new DefaultHttpContent(
                    Unpooled.wrappedBuffer(body, 0, (int) (body.length * truncate.size()))));
            exchange.cut();
          }
        });
  }
}
