package dev.docket.verify;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.merkle.InclusionProof;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each row is proven to lie under the receipt's root, and is the ledger's event at its seq. */
final class RowBinding implements Check {
  private static final String PROOFS = "usage-inclusion-proofs";
  private static final String REBOUND = "usage-rows-rebound";
  private static final int MOST_STRAYS = 100_000;

  private final Json receipt;
  private final @Nullable Path ledger;

  /** The first problem of each check, with its row. The earliest row's is reported first. */
  private final Map<String, Problem> problems = new HashMap<>();

  /** Rows that are not in step with the ledger's responses, to be looked up in a second reading. */
  private final Map<Long, List<Stray>> strays = new HashMap<>();

  private long rows;
  private long proven;
  private long strayCount;

  private record Problem(long row, String check, String detail) {}

  private record Stray(long row, String hash) {}

  RowBinding(Json receipt, @Nullable Path ledger) {
    this.receipt = receipt;
    this.ledger = ledger;
  }

  /** Whether a row or a cache group has a well-formed path from its event to the receipt's root. */
  static boolean isProven(Json holder, Json receipt) {
    InclusionProof proof = InclusionProof.from(holder.get("merkle_path"));
    return proof != null
        && proof.proves(
            holder.get("event_hash").textOr(""),
            receipt.get("ledger").get("merkle_root").textOr(""));
  }

  @Override
  public void row(long index, Json row, @Nullable Entry beside) {
    rows++;
    if (!(row instanceof JsonObject)) {
      note(index, PROOFS, "is not an object");
      return;
    }
    Json source = row.get("usage_source");
    if (!source.is("reported") && !source.is("estimated")) {
      note(
          index,
          Shape.NAME,
          "has the usage_source " + Verdicts.show(source) + ", not reported or estimated");
    }
    if (row.get("merkle_path").isTruthy()) {
      proven++;
      if (!isProven(row, receipt)) {
        note(index, PROOFS, "has a proof that does not lead to the receipt's Merkle root");
      }
    }
    if (ledger == null) {
      return;
    }
    long seq = row.get("seq").longOr(-1);
    String hash = row.get("event_hash").textOr("");
    if (beside != null && beside.seq() == seq) {
      rebind(index, hash, beside);
    } else if (++strayCount > MOST_STRAYS) {
      note(index, REBOUND, "is one of too many that are out of the ledger's order");
    } else {
      strays
          .computeIfAbsent(seq, key -> new ArrayList<>())
          .add(new Stray(index, Printable.shorten(hash, 80)));
    }
  }

  private void rebind(long row, String hash, Entry event) {
    if (!event.hash().equals(hash)) {
      note(row, REBOUND, "is not event #" + event.seq() + " of this ledger");
    }
  }

  private void note(long row, String check, String what) {
    problems.merge(
        check,
        new Problem(row, check, "usage row " + row + " " + what),
        (a, b) -> a.row() <= b.row() ? a : b);
  }

  @Override
  public void judge(@Nullable LedgerFacts facts, Verdicts out) throws IOException {
    if (ledger != null && !strays.isEmpty()) {
      LedgerReader.read(
          ledger,
          event ->
              requireNonNullElse(strays.remove(event.seq()), List.<Stray>of())
                  .forEach(stray -> rebind(stray.row(), stray.hash(), event)));
      strays
          .values()
          .forEach(rest -> note(rest.get(0).row(), REBOUND, "has a seq that is not in the ledger"));
    }
    List<String> withinRow = List.of(Shape.NAME, PROOFS, REBOUND);
    problems.values().stream()
        .sorted(
            Comparator.comparingLong(Problem::row)
                .thenComparingInt(problem -> withinRow.indexOf(problem.check())))
        .forEach(problem -> out.fail(problem.check(), "%s", problem.detail()));
    Json usage = receipt.get("appendix").get("usage");
    if (!usage.isNothing() && !(usage instanceof Json.Array)) {
      out.fail(PROOFS, "appendix.usage is not a list");
    } else if (proven == rows) {
      out.pass(
          PROOFS,
          "%s proven against the receipt's Merkle root",
          Printable.count(rows, "usage row"));
    } else if (proven == 0) {
      out.skip(PROOFS, "the rows carry no proofs, as in a run of more than 4,000 events");
    } else {
      out.fail(PROOFS, "%,d of %,d usage rows have no proof", rows - proven, rows);
    }
    if (facts != null && rows > 0) {
      out.pass(REBOUND, "%s found in the ledger", Printable.count(rows, "usage row"));
    }
  }
}
