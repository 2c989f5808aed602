package dev.docket.supervisor.workspace.event;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.supervisor.workspace.scan.Change;
import dev.docket.supervisor.workspace.scan.Node;

/**
 * A path that changed during the run. Directories have a type of their own, so that a receipt's
 * counts are of files.
 *
 * @param label the path as a document may show it
 * @param change of directories alone, or of none
 */
public record FileChanged(JsonObject label, Change change) implements Event {
  public static final String TYPE = "fs.change";
  public static final String DIRECTORY_TYPE = "x-docket.dir-change";

  @Override
  public String type() {
    return change.part(true) == null ? TYPE : DIRECTORY_TYPE;
  }

  @Override
  public JsonObject data() {
    JsonObject data = label.without().put("change", change.verb());
    Node before = change.before();
    Node after = change.after();
    return before != null && after != null
        ? data.put("before", before.toJson()).put("after", after.toJson())
        : data.putAll(requireNonNullElse(before, after).toJson());
  }

  /** The change that an event's data tells of a path. */
  public static Change read(String path, Json data) {
    return switch (data.get("change").textOr("")) {
      case "added" -> new Change(path, null, Node.from(data));
      case "removed" -> new Change(path, Node.from(data), null);
      default -> new Change(path, Node.from(data.get("before")), Node.from(data.get("after")));
    };
  }
}
