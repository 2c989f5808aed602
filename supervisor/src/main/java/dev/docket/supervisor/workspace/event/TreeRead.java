package dev.docket.supervisor.workspace.event;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.JsonObject;

/**
 * A reading of the tree, or the copying of its contents.
 *
 * @param phase {@code before}, {@code contents} or {@code after}
 */
public record TreeRead(String phase, long files, JsonObject details) implements Event {
  public static final String TYPE = "fs.snapshot";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public JsonObject data() {
    return details.without().put("files", files).put("phase", phase);
  }
}
