package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.merkle.InclusionProof;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.CacheHits;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cache's saving is arithmetic over calls that the receipt itself lists. */
final class CacheSavings implements Check {
  static final String SAVINGS = "cache-savings";
  static final String ORIGINS = "cache-hit-origins";

  private final Json receipt;
  private final Json cache;
  private final List<Json> groups;
  private final RowPrices prices;
  private final Map<Long, Json> origins = new HashMap<>();

  CacheSavings(Json receipt, RowPrices prices) {
    this.receipt = receipt;
    this.cache = receipt.get("cache");
    this.groups = cache.get("by_origin").items();
    this.prices = prices;
    groups.forEach(
        group -> origins.put(CacheHits.Identity.ofGroup(group).originSeq(), Json.ABSENT));
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    if (!origins.isEmpty() && row.get("seq") instanceof Json.Whole seq) {
      origins.replace(seq.value(), row);
    }
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    if (!cache.exists()) {
      out.skip(SAVINGS, "the run had no response cache");
      return;
    }
    try {
      out.judge(
          SAVINGS,
          savings(out),
          "%s saved by %s hits",
          Money.orZero(cache.get("saved_usd")),
          Verdicts.show(cache.get("hits")));
    } catch (BadInputException e) {
      out.fail(SAVINGS, "%s", String.valueOf(e.getMessage()));
    }
    if (groups.isEmpty()) {
      return;
    }
    groups.forEach(group -> origin(group, out));
    out.pass(
        ORIGINS, "%s, each a stored call of this run", Printable.count(groups.size(), "origin"));
    List<Json> withProof =
        groups.stream().filter(group -> group.get("merkle_path").isTruthy()).toList();
    if (withProof.isEmpty()) {
      out.skip(
          "cache-hit-proofs", "the groups carry no proofs, as in a run of more than 4,000 events");
    } else {
      boolean proven = withProof.stream().allMatch(group -> RowBinding.isProven(group, receipt));
      out.judge(
          "cache-hit-proofs",
          proven ? null : "a group's proof does not lead to the receipt's Merkle root",
          "%s proven",
          Printable.count(withProof.size(), "group"));
    }
  }

  private @Nullable String savings(Verdicts out) {
    if (!(cache.get("by_origin") instanceof Json.Array)) {
      return "cache.by_origin is not a list";
    }
    BigInteger hits = BigInteger.ZERO;
    BigInteger tokens = BigInteger.ZERO;
    Money saved = Money.ZERO;
    for (Json group : groups) {
      out.compareCount("a cache group's hits", group.get("hits"), Json.ABSENT);
      long count = requireNonNullElse(Integers.loose(group.get("hits")), 0L);
      Json path = group.get("merkle_path");
      if (count < 1
          || group.get("key").textOr("").isEmpty()
          || (path.isTruthy() && InclusionProof.from(path) == null)) {
        return "a cache group lacks its hits or its key, or has a malformed proof";
      }
      Usage usage = prices.usage(group.get("usage"));
      Money each = prices.cost(group, usage, true);
      if (!group.get("avoided_usd_per_hit").is(each.spelled())) {
        return "a cache group says "
            + Verdicts.show(group.get("avoided_usd_per_hit"))
            + " a hit, but its tokens cost "
            + each.spelled();
      }
      hits = hits.add(BigInteger.valueOf(count));
      tokens = tokens.add(BigInteger.valueOf(usage.tokens()).multiply(BigInteger.valueOf(count)));
      saved = saved.plus(each.times(count));
    }
    String wrongHits =
        out.compareCount("cache.hits", cache.get("hits"), new Json.Numeral(hits.toString()));
    String wrongTokens =
        out.compareCount(
            "cache.avoided_tokens",
            cache.get("avoided_tokens"),
            new Json.Numeral(tokens.toString()));
    if (!TotalsOfRows.sameAmount(cache.get("saved_usd"), saved)) {
      return "cache.saved_usd is "
          + Verdicts.show(cache.get("saved_usd"))
          + ", but the groups save "
          + saved.spelled();
    }
    return wrongHits != null ? wrongHits : wrongTokens;
  }

  private void origin(Json group, Verdicts out) {
    out.compareCount("a cache group's origin_seq", group.get("origin_seq"), Json.ABSENT);
    CacheHits.Identity identity = CacheHits.Identity.ofGroup(group);
    Json row = origins.getOrDefault(identity.originSeq(), Json.ABSENT);
    if (!row.get("cache_key").is(identity.key())
        || !ModelResponse.modelOf(row).equals(identity.model())
        || !Usage.from(row).basic().equals(identity.usage().basic())) {
      out.fail(
          ORIGINS,
          "no usage row at seq %d was stored under this group's key, with its model and usage",
          identity.originSeq());
    }
  }
}
