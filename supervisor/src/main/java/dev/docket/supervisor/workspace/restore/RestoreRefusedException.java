package dev.docket.supervisor.workspace.restore;

/** The record cannot be restored from. Nothing was written. */
public final class RestoreRefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  RestoreRefusedException(String message) {
    super(message);
  }
}
