package dev.docket.verify;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.ReceiptFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receipt's members have the types that the format gives them, and its tag is known. */
record Shape(Json receipt) implements Check {
  static final String NAME = "receipt-shape";

  private static final List<String> OBJECTS =
      List.of(
          "tool",
          "session",
          "policy",
          "ledger",
          "totals",
          "caps",
          "model_calls",
          "files",
          "network",
          "event_counts",
          "appendix",
          "price_table",
          "evidence",
          "ops",
          "limits_disclosure");

  /** Whether a member that later checks need is there; the shape fails if it is not. */
  static boolean has(Json receipt, String member, Verdicts out) {
    boolean present = receipt.get(member) instanceof JsonObject;
    if (!present) {
      out.fail(NAME, "the receipt has no %s", member);
    }
    return present;
  }

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    for (String member : OBJECTS) {
      if (!receipt.get(member).isNothing() && !(receipt.get(member) instanceof JsonObject)) {
        out.fail(NAME, "%s is %s, not an object", member, Verdicts.show(receipt.get(member)));
      }
    }
    Json format = receipt.get("format");
    if (format.is(ReceiptFormat.V1) || format.is(ReceiptFormat.ITEMIZED)) {
      out.pass("format", "%s", format.textOr(""));
    } else {
      out.fail(
          "format", "the format is %s, which this verifier does not know", Verdicts.show(format));
    }
  }
}
