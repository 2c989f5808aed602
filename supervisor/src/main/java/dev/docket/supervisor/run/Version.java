package dev.docket.supervisor.run;

import static java.util.Objects.requireNonNullElse;

/** The version of this build. */
public final class Version {
  public static final String CURRENT =
      requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");

  private Version() {}
}
