package dev.docket.supervisor.workspace.scan;

/** A tree holds more than a run may read. The message says what, and where most of it lies. */
public final class TreeTooLargeException extends Exception {
  private static final long serialVersionUID = 1L;

  TreeTooLargeException(String message) {
    super(message);
  }
}
