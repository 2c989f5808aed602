package dev.docket.ledger.receipt;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.finding.Findings;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the receipt of a ledger in one pass. The rows come first in canonical order, so those of a
 * long run go straight to the file; those of a short run wait for their inclusion proofs.
 */
public final class ReceiptWriter {

  private final OutputStream out;
  private final List<Row> waiting = new ArrayList<>();
  private final Canonical line = new Canonical();
  private long written;

  /** Gives the {@code seal} and {@code signature} members for a receipt that lacks them. */
  @FunctionalInterface
  public interface Endorser {
    JsonObject endorse(Path draft) throws IOException;
  }

  private ReceiptWriter(OutputStream out) {
    this.out = out;
  }

  /**
   * Derives a ledger's receipt and writes it, whole or not at all.
   *
   * @param head the hash that the ledger's writer knows its last event to have
   * @return the receipt without its rows
   * @throws BadInputException if the file is not the ledger that ends in that hash
   */
  public static JsonObject write(Path ledger, String head, Path receipt, Endorser endorser)
      throws IOException {
    JsonObject summary = Json.object();
    PrivateFiles.replace(
        receipt,
        (draft, channel) -> {
          OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
          summary.putAll(new ReceiptWriter(out).derive(ledger, head));
          out.flush();
          JsonObject endorsement = endorser.endorse(draft);
          summary.putAll(endorsement);
          // The last two members go where the draft had its closing line.
          channel.position(channel.size() - "\n}".length());
          out.write(("," + JsonText.pretty(endorsement).substring(1) + "\n").getBytes(US_ASCII));
          out.flush();
        });
    return summary;
  }

  private JsonObject derive(Path ledger, String head) throws IOException {
    ReceiptFold fold = new ReceiptFold(this::accept);
    Findings findings = new Findings();
    text(OwnLayout.START_OF_ROWS);
    LedgerFacts facts;
    try {
      facts = LedgerReader.read(ledger, fold.andThen(findings));
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    if (facts.broken() != null || !head.equals(facts.head())) {
      throw new BadInputException(
          ledger + " is not the ledger that Docket wrote, so it gets no receipt");
    }
    for (Row row : waiting) {
      emit(
          facts.tree().canProve()
              ? row.json().put("merkle_path", facts.tree().prove((int) row.seq()).toJson())
              : row.json());
    }
    JsonObject receipt = fold.facts(facts);
    Prose.addTo(receipt.put("findings", findings.toJson()));
    text(OwnLayout.END_OF_ROWS + receipt.get("appendix").get("proof_included").isTrue() + "\n  },");
    text(JsonText.pretty(receipt.without("appendix")).substring(1));
    return receipt;
  }

  private void accept(Row row) {
    waiting.add(row);
    if (row.seq() >= LedgerFacts.PROVABLE_EVENTS) {
      try {
        for (Row ready : waiting) {
          emit(ready.json());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      waiting.clear();
    }
  }

  private void emit(Json row) throws IOException {
    line.clear().raw(written++ == 0 ? "\n      " : ",\n      ").value(row);
    out.write(line.bytes(), 0, line.length());
  }

  private void text(String ascii) throws IOException {
    out.write(ascii.getBytes(US_ASCII));
  }
}
