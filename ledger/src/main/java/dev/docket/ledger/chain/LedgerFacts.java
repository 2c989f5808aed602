package dev.docket.ledger.chain;

import dev.docket.ledger.merkle.MerkleTree;
import org.jspecify.annotations.Nullable;

/**
 * What reading a whole ledger established.
 *
 * @param head the last recomputed hash; null for an empty ledger
 * @param broken where the chain first fails; null if it holds
 * @param firstWithStrayMember the first event with a member that no hash covers, or -1
 */
public record LedgerFacts(
    long events,
    @Nullable String head,
    MerkleTree tree,
    String fileSha256,
    @Nullable Break broken,
    long firstWithStrayMember) {
  public static final String FORMAT = "docket/ledger/v1";
  public static final String GENESIS = Link.GENESIS;

  /** The most events for which a receipt carries inclusion proofs. */
  public static final int PROVABLE_EVENTS = 4000;

  /** The event at which a chain fails, and how. */
  public record Break(long seq, String reason) {
    @Override
    public String toString() {
      return "broken at event #" + seq + ": " + reason;
    }
  }
}
