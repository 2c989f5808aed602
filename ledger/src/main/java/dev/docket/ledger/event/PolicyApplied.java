package dev.docket.ledger.event;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** The policy in force, after flags were laid over the file. */
public record PolicyApplied(JsonObject document, @Nullable String source) implements Event {
  public static final String TYPE = "policy.applied";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return Json.object()
        .put("digest", Canonical.digest(document))
        .put("document", document)
        .put("name", document.get("name"))
        .put("source", source);
  }
}
