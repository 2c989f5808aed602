package dev.docket.verify;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.Glob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The policy and the price table are the documents that their digests name. This needs no ledger.
 */
record Digests(Json receipt) implements Check {
  private static final String NAME = "x-digests";

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) {
    for (String member : List.of("policy", "price_table")) {
      Json holder = receipt.get(member);
      try {
        if (!holder.get("digest").is(Canonical.digest(holder.get("document")))) {
          out.fail(NAME, "%s.digest is not the digest of %s.document", member, member);
        }
      } catch (MalformedJsonException e) {
        out.fail(NAME, "%s.document: %s", member, e.reason());
      }
    }
    for (Json family : receipt.get("price_table").get("document").get("families").items()) {
      if (Glob.split(family.get("pattern").textOr("")).stream()
          .anyMatch(glob -> glob.pattern().matches("\\*{2,}+"))) {
        out.fail(
            NAME,
            "a price pattern of several stars fits every model without marking it as assumed");
      }
    }
    out.pass(NAME, "the policy and the prices match their digests");
  }
}
