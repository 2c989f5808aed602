package dev.docket.supervisor.workspace.restore;

import java.util.Locale;

/** What becomes of one path. */
public enum Outcome {
  RESTORED("would restore", "restored"),
  RECREATED("would recreate", "recreated"),
  REMOVED("would remove", "removed"),
  ALREADY_RESTORED("already restored", "already restored"),
  ALREADY_GONE("already gone", "already gone"),
  SKIPPED("skip (not covered)", "skipped (not covered)"),
  REFUSED("REFUSE", "REFUSED"),
  FAILED("FAILED", "FAILED");

  private final String planned;
  private final String done;

  Outcome(String planned, String done) {
    this.planned = planned;
    this.done = done;
  }

  public String verb(boolean applied) {
    return applied ? done : planned;
  }

  /** Its name in JSON. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean writes() {
    return this == RESTORED || this == RECREATED || this == REMOVED;
  }

  public boolean isFailure() {
    return this == REFUSED || this == FAILED;
  }
}
