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
  public static final String IN_PROCESS = "in-process";
  public static final String PROXIED = "proxied";
  public static final String TUNNEL = "tunnel";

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
   * Judges a request. Each decision is recorded, but for an application's repeated contacts.
   *
   * @param kind how it is carried, such as {@code tunnel} or {@code in-process}
   * @return null if it may go
   */
  public @Nullable Refusal judge(String host, int port, String kind) {
    if (!rules.allows(host, port)) {
      return refuse(host, port, kind, "egress", "is not in the policy's egress.allow");
    }
    if (!kind.equals(IN_PROCESS) || isFirstContact(host, port)) {
      record(
          "net.allowed",
          host,
          port,
          kind,
          rules.lists(host, port) ? "in egress.allow" : "other hosts are let through");
    }
    return null;
  }

  /** Records a refusal, whose reason is the host's name followed by the predicate. */
  public Refusal refuse(String host, int port, String kind, String code, String predicate) {
    String reason = secrets.maskName(host) + " " + predicate;
    record("net.denied", host, port, kind, reason);
    return Refusal.lasting(403, code, reason);
  }

  private boolean isFirstContact(String host, int port) {
    boolean first = seen.size() < MOST_HOSTS && seen.add(host + ":" + port);
    if (first && seen.size() == MOST_HOSTS) {
      journal.append(
          new Disclosure("many-hosts", "Only the first 10,000 allowed hosts were recorded."));
    }
    return first;
  }

  private void record(String type, String host, int port, String kind, String reason) {
    journal.append(
        new Contact(
            type,
            Json.object()
                .put("host", secrets.maskName(host))
                .put("kind", kind)
                .put("port", port)
                .put("reason", reason)));
  }
}
