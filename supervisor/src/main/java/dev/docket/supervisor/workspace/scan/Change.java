package dev.docket.supervisor.workspace.scan;

import org.jspecify.annotations.Nullable;

/** A path that differs between two readings. Null is absence. */
public record Change(String path, @Nullable Node before, @Nullable Node after) {
  public String verb() {
    return before == null ? "added" : after == null ? "removed" : "modified";
  }

  /** The part of this change that concerns directories, or the part that does not; null if none. */
  public @Nullable Change part(boolean directories) {
    Node from = before != null && before.isDirectory() == directories ? before : null;
    Node to = after != null && after.isDirectory() == directories ? after : null;
    return from == null && to == null ? null : new Change(path, from, to);
  }
}
