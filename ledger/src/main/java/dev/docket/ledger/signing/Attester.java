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
    JsonObject endorsement = Json.object().put("seal", Json.NULL).put("signature", Json.NULL);
    if (sealKey == null && signingKey == null) {
      return endorsement;
    }
    ReceiptFile receipt = ReceiptFile.open(draft);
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
