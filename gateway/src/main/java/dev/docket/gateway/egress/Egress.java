package dev.docket.gateway.egress;

import dev.docket.gateway.admission.Refusal;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Glob;
import dev.docket.ledger.text.Secrets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The policy's {@code [egress]} section. It decides, and records. Use it on the gateway's thread.
 */
public final class Egress {
  /** An application that crawls the web must not fill the ledger, or this map. */
  private static final int MOST_HOSTS = 10_000;

  private final Rules rules;
  private final Journal journal;
  private final Secrets secrets;
  private final Set<String> seen = new HashSet<>();

  /**
   * What the policy says.
   *
   * @param allow patterns for {@code host} or {@code host:port}
   * @param denyOthers false to let other hosts through, and only record them
   */
  public record Rules(List<Glob> allow, boolean denyOthers) {
    boolean lists(String host, int port) {
      String name = host.replaceAll("^\\[|]$|\\.$", "");
      return Glob.anyMatches(allow, name) || Glob.anyMatches(allow, name + ":" + port);
    }

    public boolean allows(String host, int port) {
      return !denyOthers || lists(host, port);
    }
  }

  private record Contact(String type, JsonObject data) implements Event {}

  public Egress(Rules rules, Journal journal, Secrets secrets) {
    this.rules = rules;
    this.journal = journal;
    this.secrets = secrets;
  }

  public Rules rules() {
    return rules;
  }

  /**
   * Judges a request. Each refusal is recorded, and the first contact with each allowed server.
   *
   * @param kind how it is carried, such as {@code tunnel} or {@code in-process}
   * @return null if it may go
   */
  public @Nullable Refusal judge(String host, int port, String kind) {
    String name = secrets.maskName(host);
    JsonObject contact = Json.object().put("host", name).put("kind", kind).put("port", port);
    if (!rules.allows(host, port)) {
      String reason = name + " is not in the policy's egress.allow";
      journal.append(new Contact("net.denied", contact.put("reason", reason)));
      return Refusal.lasting(403, "egress", reason);
    }
    if (seen.size() < MOST_HOSTS && seen.add(kind + " " + host + ":" + port)) {
      journal.append(
          new Contact(
              "net.allowed",
              contact.put(
                  "reason",
                  rules.lists(host, port) ? "in egress.allow" : "other hosts are let through")));
      if (seen.size() == MOST_HOSTS) {
        journal.append(
            new Disclosure("many-hosts", "Only the first 10,000 allowed hosts were recorded."));
      }
    }
    return null;
  }
}
