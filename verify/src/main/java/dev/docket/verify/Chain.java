package dev.docket.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The ledger's chain holds, and it is the very ledger that the receipt names. */
record Chain(Json receipt, @Nullable Path file) implements Check {
  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) throws IOException {
    if (!Shape.has(receipt, "ledger", out)) {
      return;
    }
    if (ledger == null) {
      out.skip("ledger-chain", "no ledger was given or found; pass --ledger to check one");
      return;
    }
    Json stated = receipt.get("ledger");
    if (ledger.broken() == null) {
      out.pass("ledger-chain", "%,d events, every hash and link recomputed", ledger.events());
      compare("head", stated.get("head").or(Json.NULL), ledger.head(), out);
    } else {
      out.fail("ledger-chain", "%s", ledger.broken());
      out.skip("head", "not checked: the chain is broken at event #%d", ledger.broken().seq());
    }
    out.judge(
        "event-count",
        out.compareCount("ledger.events", stated.get("events"), Json.of(ledger.events())),
        "%,d events",
        ledger.events());
    compare("merkle-root", stated.get("merkle_root"), ledger.tree().root(), out);
    Json digest = stated.get("file_sha256");
    if (file != null && !digest.is(ledger.fileSha256()) && digest.is(digestWithoutReturns(file))) {
      out.fail(
          "ledger-file-digest",
          "the ledger's line ends were converted to CRLF in transit, and nothing else was changed;"
              + " convert them back to LF");
    }
    compare("ledger-file-digest", digest, ledger.fileSha256(), out);
  }

  private static String digestWithoutReturns(Path ledger) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    try (InputStream in = Files.newInputStream(ledger)) {
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        digest.update(new String(block, ISO_8859_1).replace("\r", "").getBytes(ISO_8859_1));
      }
    }
    return Sha256.spell(digest.digest());
  }

  private static void compare(String name, Json stated, @Nullable String recomputed, Verdicts out) {
    Json actual = Json.of(recomputed);
    if (stated.equals(actual)) {
      out.pass(name, "%s", requireNonNullElse(recomputed, "the ledger is empty"));
    } else {
      out.fail(
          name,
          "the receipt says %s, the ledger gives %s",
          Verdicts.show(stated),
          Verdicts.show(actual));
    }
  }
}
