package dev.docket.supervisor.run;

/** Docket's exit codes, which scripts depend on. A supervised command's own code passes through. */
public final class ExitCode {
  public static final int OK = 0;
  public static final int FAILED = 1;
  public static final int USAGE = 2;
  public static final int CAP_CROSSED = 42;
  public static final int BAD_INPUT = 43;
  public static final int INTERNAL = 70;
  public static final int INTERRUPTED = 130;

  private ExitCode() {}
}
