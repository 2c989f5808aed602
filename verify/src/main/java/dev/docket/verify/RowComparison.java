package dev.docket.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.Row;
import dev.docket.ledger.text.Printable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds each stated row against the one that the ledger gives, as both go by. */
final class RowComparison {
  private static final String PATH = "merkle_path";

  /** For each row that could have a proof, a digest of the one that it states. */
  private final Map<Long, String> proofs = new LinkedHashMap<>();

  private @Nullable Row expected;
  private @Nullable String problem;
  private long calls;
  private long rows;
  private boolean lateProof;

  void expect(Row row) {
    expected = row;
    calls++;
  }

  void compare(long index, Json row, @Nullable Entry beside, boolean ours) {
    rows++;
    if (problem != null || beside == null || expected == null) {
      return;
    }
    Json path = row.get(PATH);
    if (beside.seq() < LedgerFacts.PROVABLE_EVENTS) {
      proofs.put(beside.seq(), digest(path, ours));
    } else {
      lateProof |= !digest(path, ours).isEmpty();
    }
    Json stated = path.exists() ? Json.object().putAll(row).without(PATH) : row;
    Json actual = ours ? expected.json() : ForeignFacts.row(expected, beside.data(), stated);
    if (!stated.equals(actual)) {
      problem =
          Difference.between(
              "appendix.usage[" + index + "]", stated, actual, "event #" + beside.seq() + " gives");
    }
  }

  /** Another writer may spell "no proof" as null or as an empty list. */
  private static String digest(Json path, boolean ours) {
    return (ours ? path.exists() : path.isTruthy())
        ? Sha256.hex(JsonText.compact(path).getBytes(UTF_8))
        : "";
  }

  @Nullable String problem(LedgerFacts ledger) {
    if (rows != calls) {
      return "the receipt has "
          + Printable.count(rows, "row")
          + ", but the ledger has "
          + Printable.count(calls, "billed call");
    }
    for (Map.Entry<Long, String> proof : proofs.entrySet()) {
      Json actual =
          ledger.tree().canProve()
              ? ledger.tree().prove(proof.getKey().intValue()).toJson()
              : Json.ABSENT;
      if (problem == null && !proof.getValue().equals(digest(actual, true))) {
        problem =
            "the row for event #"
                + proof.getKey()
                + " does not have the proof that the ledger gives";
      }
    }
    return problem == null && lateProof
        ? "a row has a proof, which no run of this length has"
        : problem;
  }
}
