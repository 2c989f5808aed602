package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes paths into documents. A name that looks like it holds a secret is masked; the true one
 * goes into the store, if there is a hold to keep it, so that the file can still be restored.
 */
public record Labels(Secrets secrets, @Nullable Hold hold) {
  private static final String TRUE_NAME = "path_sha256";

  /** An object whose {@code path} names the path. */
  public JsonObject of(String path) throws IOException {
    String masked = secrets.mask(path);
    return Json.object()
        .put("path", masked)
        .putIfPresent(
            TRUE_NAME,
            hold == null || masked.equals(path) ? null : hold.keep(path.getBytes(UTF_8)));
  }

  /** The path that such an object names. */
  public static String pathOf(Json label, Store store) throws IOException {
    String digest = label.get(TRUE_NAME).text();
    return digest == null ? label.get("path").textOr("") : new String(store.read(digest), UTF_8);
  }
}
