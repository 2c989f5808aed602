package dev.docket.gateway.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.egress.Egress;
import dev.docket.gateway.provider.BaseUrl;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Exchange;
import dev.docket.gateway.server.Reply;
import dev.docket.gateway.upstream.Passage;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.Operations;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** {@code /jvm/*}: what the Java agent has to report besides its model calls. */
public final class JvmEndpoint implements Endpoint {
  private static final int MOST_HOOKS = 100;

  private final Egress egress;
  private final Services services;
  private final SortedSet<String> hooks = new TreeSet<>();

  /** A tool event that the agent's own process reported. */
  private record InProcess(String type, JsonObject data) implements Event {}

  public JvmEndpoint(Egress egress, Services services) {
    this.egress = egress;
    this.services = services;
  }

  @Override
  public void serve(Exchange exchange, String target) {
    Reply reply = record(target, Passage.form(exchange.body().toString(UTF_8)));
    services.commits().then(() -> exchange.reply(reply));
  }

  private Reply record(String target, Map<String, String> fields) {
    String name = name(fields, "name");
    try {
      switch (target) {
        case "/host" -> {
          Origin origin = BaseUrl.parse(fields.getOrDefault("to", ""), "the host").origin();
          // A denied request is diverted, and recorded when it is refused.
          if (!egress.rules().allows(origin.host(), origin.port())
              || egress.judge(origin.host(), origin.port(), Egress.IN_PROCESS) != null) {
            return Reply.error(403, "egress", "not allowed");
          }
        }
        case "/hook" -> {
          if (hooks.size() < MOST_HOOKS && hooks.add(name)) {
            services
                .journal()
                .append(
                    new Operations(
                        "java_agent",
                        Json.object()
                            .put("hooks", Json.strings(hooks))
                            .put("not_seen", "raw sockets, gRPC and clients without a hook")));
          }
        }
        case "/gap" ->
            services
                .journal()
                .append(
                    new Disclosure(
                        "hook-gap",
                        "What a JVM sent through "
                            + name
                            + " may not have been metered or recorded: "
                            + Printable.shorten(
                                services.secrets().mask(fields.getOrDefault("why", "")), 300)
                            + "."));
        case "/tool-call" ->
            tool(
                "tool.call",
                fields,
                Json.object().put("args_digest", digest(fields.getOrDefault("arguments", ""))));
        case "/tool-result" -> {
          String error = name(fields, "error");
          String millis = fields.getOrDefault("millis", "");
          tool(
              "tool.result",
              fields,
              Json.object()
                  .put("duration_ms", millis.matches("\\d{1,12}") ? Long.parseLong(millis) : 0)
                  .putIfPresent("error", error.isEmpty() ? null : error)
                  .put("ok", error.isEmpty()));
        }
        default -> {
          return Reply.error(404, "no_route", "only Docket's Java agent uses this route");
        }
      }
      return Reply.json(200, Json.object());
    } catch (BadInputException e) {
      // A host that cannot be read cannot be on the list.
      return Reply.error(
          egress.rules().denyOthers() ? 403 : 400, "bad_request", String.valueOf(e.getMessage()));
    }
  }

  private void tool(String type, Map<String, String> fields, JsonObject data) {
    services
        .journal()
        .append(
            new InProcess(
                type,
                data.put("call", name(fields, "id"))
                    .put("framework", name(fields, "framework"))
                    .put("name", services.calls().name(fields.get("name")))
                    .put("provenance", "in-process")
                    .put("reported_by", "agent")));
  }

  private String name(Map<String, String> fields, String field) {
    return services.secrets().maskName(fields.getOrDefault(field, ""));
  }

  /** Of the text as it came, so that it equals the digest in the model's request for the tool. */
  private static String digest(String arguments) {
    return Sha256.spell(Sha256.newDigest().digest(arguments.getBytes(UTF_8)));
  }
}
