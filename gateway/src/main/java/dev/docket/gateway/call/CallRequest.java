package dev.docket.gateway.call;

import dev.docket.gateway.dialect.Operation;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.gateway.provider.Route;
import org.jspecify.annotations.Nullable;

/**
 * A billable request, as the agent made it.
 *
 * @param path the vendor's path, percent-decoded and without its query
 * @param body decompressed, if it came compressed
 * @param signed whether a signature covers the body, which therefore cannot be edited
 */
public record CallRequest(
    Route route,
    String method,
    String path,
    Operation operation,
    RequestBody body,
    boolean signed) {
  /** The model asked for. One in the path is what the provider goes by. */
  public @Nullable String model() {
    return operation.model() != null ? operation.model() : body.model();
  }

  boolean streaming() {
    return body.member("stream").isTrue() || path.contains(":stream") || path.endsWith("-stream");
  }
}
