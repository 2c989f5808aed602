package dev.docket.ledger.signing;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.receipt.ReceiptWriter;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Seals and signs a receipt, with whichever keys it has. */
public record Attester(@Nullable SealKey sealKey, @Nullable SigningKey signingKey)
    implements ReceiptWriter.Endorser {
  public static final Attester NONE = new Attester(null, null);

  @Override
  public JsonObject endorse(Path draft) throws IOException {
    return sealKey == null && signingKey == null ? blank() : ReceiptFile.read(draft, this::endorse);
  }

  private static JsonObject blank() {
    return Json.object().put("seal", Json.NULL).put("signature", Json.NULL);
  }

  private JsonObject endorse(ReceiptFile receipt) throws IOException {
    JsonObject endorsement = blank();
    if (sealKey != null) {
      endorsement.put(
          "seal",
          Json.object()
              .put("alg", SealKey.ALGORITHM)
              .put("key_id", sealKey.id())
              .put("value", sealKey.value(receipt)));
    }
    if (signingKey != null) {
      endorsement.put(
          "signature",
          signingKey.sign(receipt, Json.object().putAll(receipt.summary()).putAll(endorsement)));
    }
    return endorsement;
  }
}
