package dev.docket.gateway.endpoint;

import dev.docket.gateway.admission.Refusal;
import dev.docket.gateway.call.Assertions;
import dev.docket.gateway.provider.ErrorShape;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpMethod;
import java.util.Map;

/** {@code /docket/*}: lets an agent in any language add its own events to the ledger. */
public final class RecordingEndpoint implements Endpoint {
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_DEPTH = 64;
  private static final Map<String, String> TYPES =
      Map.of("/tool/call", "tool.call", "/tool/result", "tool.result", "/note", "note");

  private final Assertions assertions;
  private final Services services;

  public RecordingEndpoint(Assertions assertions, Services services) {
    this.assertions = assertions;
    this.services = services;
  }

  @Override
  public void serve(Exchange exchange, String target) {
    Refusal unrecordable = services.guard().refusal();
    if (unrecordable != null) {
      exchange.reply(Reply.refusal(ErrorShape.OPENAI, unrecordable));
      return;
    }
    Reply reply = record(exchange, target.split("\\?", -1)[0]);
    services.commits().then(() -> exchange.reply(reply));
  }

  private Reply record(Exchange exchange, String path) {
    if (!path.equals("/event") && !TYPES.containsKey(path)) {
      return Reply.error(
          404,
          "no_route",
          "the recording endpoints are docket/tool/call, docket/tool/result, docket/note and"
              + " docket/event");
    } else if (!exchange.request().method().equals(HttpMethod.POST)) {
      return Reply.error(405, "method", "POST a JSON object").with("allow", "POST");
    } else if (exchange.body().readableBytes() > MOST_BYTES) {
      return Reply.error(413, "request_too_large", "an event is at most 1 MiB");
    }
    try {
      Json body = JsonReader.parse(ByteBufUtil.getBytes(exchange.body()));
      if (weight(body, 0) > JsonReader.MAX_VALUES / 2) {
        throw new BadInputException(
            "an event nests at most 64 deep, and holds at most 100,000 values");
      }
      String type = TYPES.get(path);
      Journal.Position recorded =
          type != null
              ? assertions.record(type, body)
              : assertions.record(body.get("type").textOr(""), body.get("data").or(Json.object()));
      return Reply.json(
          200,
          Json.object().put("hash", recorded.hash()).put("ok", true).put("seq", recorded.seq()));
    } catch (MalformedJsonException e) {
      return Reply.error(
          400, "bad_json", "the body is not JSON: " + services.secrets().mask(e.reason()));
    } catch (BadInputException e) {
      return Reply.error(400, "bad_event", String.valueOf(e.getMessage()));
    }
  }

  /**
   * Keeps an event well inside what a verifier reads, so that no agent can spoil its own ledger.
   */
  private static long weight(Json value, int depth) {
    long weight = depth > MOST_DEPTH ? JsonReader.MAX_VALUES : 5;
    for (Json item : value.items()) {
      weight += weight(item, depth + 1);
    }
    if (value instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        weight += weight(object.value(i), depth + 1);
      }
    }
    return weight;
  }
}
