package dev.docket.it.harness;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.docket.supervisor.process.Executables;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Skips a test that needs more than a JDK and Maven, except in CI, where nothing may be skipped.
 */
public final class Needs {
  public static final Path ROOT =
      Path.of(System.getProperty("docket.root", ".")).toAbsolutePath().normalize();

  private Needs() {}

  public static void that(boolean present, String what) {
    if (!present && Boolean.getBoolean("docket.ci")) {
      throw new AssertionError("CI lacks " + what);
    }
    assumeTrue(present, "needs " + what);
  }

  /** A program on the PATH. */
  public static Path program(String name) {
    Path found = Executables.find(name, ROOT, System.getenv());
    that(found != null, name);
    return found;
  }

  /** A file or folder of the material beside the checkout. */
  public static Path shared(String name) {
    Path path = ROOT.resolveSibling("shared").resolve(name);
    that(Files.exists(path), "../shared/" + name);
    return path;
  }

  /** Something that {@code .ci/run} installs under {@code .ci/tools}. */
  public static Path tool(String name) {
    Path path = ROOT.resolve(".ci/tools").resolve(name);
    that(Files.exists(path), ".ci/tools/" + name + ", which .ci/run installs");
    return path;
  }

  /** The {@code java} of another installed JDK, by its feature release. */
  public static Path java(int release) {
    if (Runtime.version().feature() == release) {
      return Sandbox.JAVA;
    }
    File[] homes =
        new File("/usr/lib/jvm")
            .listFiles(
                home ->
                    home.getName().contains("-" + release + "-")
                        && new File(home, "bin/java").exists());
    return homes == null || homes.length == 0
        ? tool("jdk" + release + "/bin/java")
        : homes[0].toPath().resolve("bin/java");
  }
}
