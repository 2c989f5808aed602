package dev.docket.javaagent.join;

/** A process could not join a run. The message is for the user. */
public final class JoinException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int BAD_INPUT = 43;

  private final int exitCode;

  public JoinException(String message) {
    this(message, BAD_INPUT);
  }

  public JoinException(String message, int exitCode) {
    super(message);
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }
}
