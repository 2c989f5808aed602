package dev.docket.supervisor.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.egress.Egress;
import dev.docket.gateway.server.Endpoint;
import dev.docket.gateway.server.Reply;
import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.Ticket;
import dev.docket.javaagent.link.Target;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.Glob;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The {@code [egress]} sections of the runs around this one. The Java agent is told to divert a
 * request that one of them forbids, and so it reaches that run's gateway, which refuses it.
 */
final class OuterEgress {
  private final List<Json> lists;

  OuterEgress(Map<String, String> environment) {
    lists = parse(environment.getOrDefault(Ticket.EGRESS_VARIABLE, ""));
  }

  private static List<Json> parse(String variable) {
    try {
      return variable.isBlank() ? List.of() : JsonReader.parse(variable).items();
    } catch (MalformedJsonException e) {
      // As a list that allows nothing, this leaves every decision to the outer run.
      return List.of(Json.strings(List.of()));
    }
  }

  /** The variable for this run's processes: the allowed hosts of each run that denies others. */
  Map<String, String> variables(Policy policy) {
    List<Json> all = new ArrayList<>(lists);
    if (EgressSupport.deniesHosts(policy)) {
      all.add(Json.strings(policy.get(Keys.EGRESS_ALLOW)));
    }
    return all.isEmpty()
        ? Map.of()
        : Map.of(Ticket.EGRESS_VARIABLE, JsonText.compact(new Json.Array(all)));
  }

  /** The Java agent's endpoint, with its questions about hosts first put to these sections. */
  Endpoint before(Endpoint own) {
    return (exchange, target) -> {
      if (target.equals("/host") && forbids(exchange.body().toString(UTF_8))) {
        exchange.reply(Reply.error(403, "egress", "not allowed by an outer run"));
      } else {
        own.serve(exchange, target);
      }
    };
  }

  private boolean forbids(String question) {
    Target to = Target.parse(Form.decode(question).getOrDefault("to", ""));
    return lists.stream()
        .map(list -> list.items().stream().map(host -> new Glob(host.textOr(""))).toList())
        .anyMatch(
            allow -> to == null || !new Egress.Rules(allow, true).allows(to.host(), to.port()));
  }
}
