package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The flags of a side-car's JVM, which are those that the launcher gives {@code docket run}. */
public final class JvmFlags {
  /** Names the archive of parsed classes that a JVM of Docket's uses, or else is to have made. */
  public static final String ARCHIVE_PROPERTY = "docket.classes";

  private JvmFlags() {}

  /** From the jar's copy of the launcher's argument files. */
  static List<String> serving() {
    List<String> flags = new ArrayList<>();
    try (ZipFile jar = new ZipFile(SideCar.jar().toFile())) {
      for (String file : List.of("common", "serving")) {
        byte[] text = jar.getInputStream(jar.getEntry("dev/docket/jvm/" + file)).readAllBytes();
        for (String line : new String(text, UTF_8).split("\n", -1)) {
          if (line.startsWith("-")) {
            flags.add(line.strip());
          }
        }
      }
    } catch (IOException e) {
      throw new JoinException("cannot read Docket's jar: " + e.getMessage());
    }
    return flags;
  }

  static List<String> classArchive() {
    File archive = archive();
    if (archive == null) {
      return List.of();
    }
    String named = "-D" + ARCHIVE_PROPERTY + "=" + archive;
    return archive.length() > 0
        ? List.of(named, "-XX:SharedArchiveFile=" + archive)
        : List.of(named);
  }

  /** The launcher's, if it started this JVM; or else one for this build of the jar and of Java. */
  private static @Nullable File archive() {
    String launchers = System.getProperty(ARCHIVE_PROPERTY);
    if (launchers != null) {
      return new File(launchers);
    }
    Map<String, String> environment = System.getenv();
    String own = environment.getOrDefault("DOCKET_HOME", "");
    File home = new File(own.isEmpty() ? environment.getOrDefault("HOME", "") : own);
    if (!home.isDirectory() || environment.containsKey("DOCKET_NO_CLASS_ARCHIVE")) {
      return null;
    }
    File jar = SideCar.jar().toFile();
    int build =
        Objects.hash(
            jar.getPath(),
            jar.length(),
            jar.lastModified(),
            SideCar.java().toString(),
            System.getProperty("java.vm.version"));
    return new File(
        own.isEmpty() ? new File(home, ".docket") : home,
        "classes/" + Integer.toHexString(build) + ".jsa");
  }
}
