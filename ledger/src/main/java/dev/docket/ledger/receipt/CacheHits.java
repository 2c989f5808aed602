package dev.docket.ledger.receipt;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.Asserted;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.Note;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.merkle.MerkleTree;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A ledger's cache hits, gathered by the response that they replay. */
public final class CacheHits {
  public static final String CEILING_NOTE = "cache.hits_ceiling_reached";

  private final Map<Identity, Group> groups = new LinkedHashMap<>();
  private long hits;
  private boolean ceilingReached;

  /** What the hits of one group agree on. */
  public record Identity(
      long originSeq, String originHash, String key, String model, Usage usage, String avoided) {
    /** The identity of a group in a receipt. */
    public static Identity ofGroup(Json group) {
      return of(
          group,
          group.get("origin_seq"),
          group.get("origin_hash"),
          group.get("avoided_usd_per_hit"));
    }

    /** The identity of a hit in a ledger. */
    public static Identity ofHit(Json hit) {
      return of(
          hit,
          hit.get("origin").get("seq"),
          hit.get("origin").get("hash"),
          hit.get("avoided_cost_usd"));
    }

    private static Identity of(Json members, Json seq, Json hash, Json avoided) {
      return new Identity(
          requireNonNullElse(Integers.loose(seq), -1L),
          hash.textOr(""),
          members.get("key").textOr(""),
          ModelResponse.modelOf(members),
          Usage.from(members.get("usage")),
          avoided.textOr(""));
    }
  }

  private static final class Group {
    final Entry first;
    long hits;
    long lastSeq;

    Group(Entry first) {
      this.first = first;
    }
  }

  public void add(Entry event) {
    if (event.is(ModelResponse.REPLAYED)) {
      Group group =
          groups.computeIfAbsent(Identity.ofHit(event.data()), identity -> new Group(event));
      group.hits++;
      group.lastSeq = event.seq();
      hits++;
    } else if (event.is(Note.TYPE)
        && event.data().get("event").is(CEILING_NOTE)
        && !Asserted.marks(event.data())) {
      ceilingReached = true;
    }
  }

  public long hits() {
    return hits;
  }

  public long hitsOf(Identity identity) {
    Group group = groups.get(identity);
    return group == null ? 0 : group.hits;
  }

  public boolean ceilingReached() {
    return ceilingReached;
  }

  /** The receipt's {@code cache}, which is absent if the policy had none and nothing was hit. */
  Json toJson(Json policy, MerkleTree tree) {
    if (!policy.get("enabled").isTrue() && hits == 0) {
      return Json.ABSENT;
    }
    List<Json> byOrigin = new ArrayList<>();
    Money saved = Money.ZERO;
    BigInteger tokens = BigInteger.ZERO;
    for (Map.Entry<Identity, Group> entry : groups.entrySet()) {
      Identity identity = entry.getKey();
      Group group = entry.getValue();
      Json hit = group.first.data();
      Money total = Money.orZero(hit.get("avoided_cost_usd")).times(group.hits);
      saved = saved.plus(total);
      tokens =
          tokens.add(
              BigInteger.valueOf(identity.usage().tokens())
                  .multiply(BigInteger.valueOf(group.hits)));
      byOrigin.add(
          Json.object()
              .put("avoided_usd_per_hit", identity.avoided())
              .put("avoided_usd_total", total.spelled())
              .put("event_hash", group.first.hash())
              .put("first_seq", group.first.seq())
              .put("hits", group.hits)
              .put("key", identity.key())
              .put("last_seq", group.lastSeq)
              .put(
                  "merkle_path",
                  tree.canProve() ? tree.prove((int) group.first.seq()).toJson() : Json.ABSENT)
              .put("model", identity.model())
              .put("origin_hash", identity.originHash())
              .put("origin_seq", identity.originSeq())
              .put("parts", hit.get("parts"))
              .put("stated_cost_usd", hit.get("stated_cost_usd"))
              .put("tariff", hit.get("tariff"))
              .put("usage", identity.usage().toJson())
              .put("usage_source", hit.get("usage_source").textOr("reported")));
    }
    return Json.object()
        .put("avoided_tokens", Totals.integer(tokens))
        .put("by_origin", new Json.Array(byOrigin))
        .put("enabled", true)
        .put("hits", hits)
        .put("hits_ceiling_reached", ceilingReached)
        .put("policy", policy.or(Json.NULL))
        .put("saved_usd", saved.spelled());
  }
}
