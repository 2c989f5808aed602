package dev.docket.supervisor.workspace.restore;

import dev.docket.supervisor.workspace.scan.Node;
import org.jspecify.annotations.Nullable;

/**
 * One path of a restore. Null is absence.
 *
 * @param reason why it is skipped, refused or failed; else empty
 */
public record Step(
    String path, @Nullable Node found, @Nullable Node wanted, Outcome outcome, String reason) {
  Step ending(Outcome other, String why) {
    return new Step(path, found, wanted, other, why);
  }

  /** Whether what is there must go first, because no rename can replace it with what is wanted. */
  boolean clears() {
    return found != null && (wanted == null || found.isDirectory() != wanted.isDirectory());
  }
}
