package dev.docket.gateway.endpoint;

import static java.util.Objects.requireNonNull;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.call.Call;
import dev.docket.gateway.call.CallRequest;
import dev.docket.gateway.dialect.Operation;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.gateway.fault.Fault;
import dev.docket.gateway.net.Channels;
import dev.docket.gateway.provider.Route;
import dev.docket.gateway.relay.Decoder;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.ledger.text.BadInputException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries one billable call over one HTTP exchange. */
final class ModelExchange implements Call.Carrier {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private final ModelEndpoint endpoint;
  private final Services services;
  private final Exchange exchange;
  private final String target;
  private final String path;
  private final Operation operation;
  private @Nullable Call call;
  private @Nullable String cacheKey;
  private Runnable cancelWait = () -> {};

  ModelExchange(
      ModelEndpoint endpoint, Exchange exchange, String target, String path, Operation operation) {
    this.endpoint = endpoint;
    this.services = endpoint.services();
    this.exchange = exchange;
    this.target = target;
    this.path = path;
    this.operation = operation;
  }

  void start() {
    Route route = endpoint.route();
    Refusal unrecordable = services.guard().refusal();
    if (unrecordable != null) {
      exchange.reply(reply(unrecordable));
      return;
    }
    RequestBody body;
    try {
      body = RequestBodies.read(exchange);
    } catch (BadInputException e) {
      refuse(
          services
              .calls()
              .deny(
                  route.name(),
                  operation.model(),
                  Refusal.lasting(415, "unreadable_request", String.valueOf(e.getMessage()))));
      return;
    }
    HttpRequest head = exchange.request();
    if (services.cache() != null && operation.dialect() != null) {
      cacheKey =
          services.cache().key(route.origin(target) + route.target(target), head.headers(), body);
    }
    Call started =
        new Call(
            services.calls(),
            new CallRequest(
                route, head.method().name(), path, operation, body, Hazards.isSigned(head)),
            this);
    call = started;
    started.start();
    if (started.isWaiting()) {
      exchange.onClientGone(
          () ->
              started.abandon(
                  Refusal.passing(
                      "client_left",
                      "the client left while the call waited for room under the cap")));
      cancelWait =
          Channels.later(
              exchange.loop(),
              LONGEST_WAIT,
              () ->
                  started.abandon(
                      Refusal.passing(
                          "budget_held",
                          "calls in flight have held the rest of the cap for five minutes")));
    }
  }

  @Override
  public boolean replay(String circuitState) {
    ResponseCache.Answer cached =
        cacheKey == null ? null : requireNonNull(services.cache()).replay(cacheKey, circuitState);
    if (cached == null) {
      return false;
    }
    FullHttpResponse answer =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(cached.status()),
            Unpooled.wrappedBuffer(cached.body()));
    answer
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, cached.contentType())
        .setInt(HttpHeaderNames.CONTENT_LENGTH, cached.body().length)
        .set("x-docket-cache", "hit");
    services.commits().then(() -> exchange.send(answer));
    return true;
  }

  @Override
  public void send(@Nullable ByteBuffer edited, boolean hideUsageEvent) {
    cancelWait.run();
    Call admitted = requireNonNull(call);
    Map<Fault.Kind, Fault> faults =
        services.faults() == null ? Map.of() : services.faults().draw(admitted.id());
    if (faults.isEmpty()) {
      forward(
          edited,
          hideUsageEvent,
          cacheKey == null ? null : new CacheFill(requireNonNull(services.cache()), cacheKey));
    } else {
      new Sabotage(faults, exchange, admitted, endpoint)
          .strike(() -> forward(edited, hideUsageEvent, null));
    }
  }

  private void forward(
      @Nullable ByteBuffer edited, boolean hideUsageEvent, @Nullable CacheFill fill) {
    HttpHeaders headers = exchange.request().headers();
    if (headers.contains("chatgpt-account-id")
        || headers.get("anthropic-beta", "").contains("oauth-")
        || path.startsWith("/v1internal:")) {
      services.calls().underSubscription();
    }
    String offered = headers.get(HttpHeaderNames.ACCEPT_ENCODING);
    if (fill != null && !Hazards.isSigned(exchange.request())) {
      headers.set(HttpHeaderNames.ACCEPT_ENCODING, HttpHeaderValues.IDENTITY);
    } else if (offered != null
        && !offered.equals("gzip")
        && !Hazards.isSigned(exchange.request())) {
      headers.set(HttpHeaderNames.ACCEPT_ENCODING, Decoder.acceptable(offered));
    }
    if (edited != null) {
      headers.remove(HttpHeaderNames.CONTENT_ENCODING);
    }
    ByteBuf body = edited == null ? exchange.body().retain() : Unpooled.wrappedBuffer(edited);
    endpoint.forward(
        exchange,
        target,
        body,
        new MeterTap(requireNonNull(call), operation.dialect(), hideUsageEvent, endpoint, fill));
  }

  @Override
  public void refuse(Refusal refusal) {
    cancelWait.run();
    Reply reply = reply(refusal);
    services.commits().then(() -> exchange.reply(reply));
  }

  private Reply reply(Refusal refusal) {
    return ClientQuirks.refusal(
        exchange.request().headers(), endpoint.route().provider().errors(), refusal);
  }
}
