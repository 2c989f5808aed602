package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.CacheHits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cache hits that the receipt counts are the ledger's, and each replays a stored response. */
final class CacheLedger implements Check {
  private final Json cache;
  private final CacheHits hits = new CacheHits();
  private final Map<Long, Stored> stored = new HashMap<>();
  private long firstOrphan = -1;

  private record Stored(String hash, String key, Usage usage) {}

  CacheLedger(Json receipt) {
    this.cache = receipt.get("cache");
  }

  @Override
  public void event(Entry event) {
    if (!cache.exists()) {
      return;
    }
    Json data = event.data();
    hits.add(event);
    if (event.is(ModelResponse.TYPE) && data.get("cache").get("stored").isTrue()) {
      stored.put(
          event.seq(),
          new Stored(
              event.hash(),
              data.get("cache").get("key").textOr(""),
              Usage.from(data.get("usage")).basic()));
    } else if (event.is(ModelResponse.REPLAYED) && firstOrphan < 0) {
      CacheHits.Identity hit = CacheHits.Identity.ofHit(data);
      if (!new Stored(hit.originHash(), hit.key(), hit.usage().basic())
          .equals(stored.get(hit.originSeq()))) {
        firstOrphan = event.seq();
      }
    }
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    if (ledger == null || !cache.exists()) {
      return;
    }
    List<Json> groups = cache.get("by_origin").items();
    long counted =
        groups.stream()
            .mapToLong(group -> requireNonNullElse(Integers.loose(group.get("hits")), 0L))
            .sum();
    if (counted != hits.hits()) {
      out.fail(
          CacheSavings.SAVINGS,
          "the receipt counts %,d hits, the ledger has %,d",
          counted,
          hits.hits());
    }
    if (firstOrphan >= 0) {
      out.fail(
          CacheSavings.ORIGINS,
          "the hit at event #%d does not replay a response that was stored under its key",
          firstOrphan);
    }
    for (Json group : groups) {
      CacheHits.Identity identity = CacheHits.Identity.ofGroup(group);
      if (!Verdicts.sameCount(group.get("hits"), Json.of(hits.hitsOf(identity)))) {
        out.fail(
            CacheSavings.ORIGINS,
            "the ledger has %,d hits of the group for event #%d, not %s",
            hits.hitsOf(identity),
            identity.originSeq(),
            Verdicts.show(group.get("hits")));
      }
    }
    if (cache.get("hits_ceiling_reached").isTrue() != hits.ceilingReached()) {
      out.fail(
          CacheSavings.SAVINGS,
          "the receipt and the ledger disagree on whether the cache reached its ceiling");
    }
  }
}
