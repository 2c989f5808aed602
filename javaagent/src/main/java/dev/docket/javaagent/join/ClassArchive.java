package dev.docket.javaagent.join;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The side-car's archive of parsed classes: one for each build of the jar and of Java. */
final class ClassArchive {
  private ClassArchive() {}

  /**
   * The JVM flag that uses it, if it exists.
   *
   * @param make whether to have it made in the background if it does not
   */
  static List<String> flags(boolean make) {
    Map<String, String> environment = System.getenv();
    String own = environment.getOrDefault("DOCKET_HOME", "");
    File home = new File(own.isEmpty() ? environment.getOrDefault("HOME", "") : own);
    if (!home.isDirectory() || environment.containsKey("DOCKET_NO_CLASS_ARCHIVE")) {
      return List.of();
    }
    File jar = SideCar.jar().toFile();
    int build =
        Objects.hash(
            jar.getPath(),
            jar.length(),
            jar.lastModified(),
            SideCar.java().toString(),
            System.getProperty("java.vm.version"));
    File archive =
        new File(
                own.isEmpty() ? new File(home, ".docket") : home,
                String.join("", "classes/", Integer.toHexString(build), ".jsa"))
            .getAbsoluteFile();
    if (make && !archive.exists()) {
      ProcessBuilder maker =
          new ProcessBuilder(
                  SideCar.java().toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-jar",
                  jar.getPath(),
                  "rehearse",
                  archive.getPath())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD);
      maker.environment().keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
      try {
        maker.start();
      } catch (IOException e) {
        // The side-car is about to fail in the same way, and says why.
      }
    }
    return archive.length() > 0
        ? List.of("-XX:SharedArchiveFile=".concat(archive.getPath()))
        : List.of();
  }
}
