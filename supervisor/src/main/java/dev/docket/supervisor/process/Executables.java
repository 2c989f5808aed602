package dev.docket.supervisor.process;

import dev.docket.javaagent.join.SideCar;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds programs, Docket's own among them. */
public final class Executables {
  private Executables() {}

  /** The file that a command name would run from a directory, or null if there is none. */
  public static @Nullable Path find(String command, Path cwd, Map<String, String> environment) {
    boolean bare = !command.contains("/") && !command.contains(File.separator);
    String path = environment.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin");
    List<String> folders = bare ? List.of(path.split(File.pathSeparator, -1)) : List.of("");
    List<String> endings = List.of((";" + environment.getOrDefault("PATHEXT", "")).split(";", -1));
    return folders.stream()
        .flatMap(
            folder -> endings.stream().map(ending -> cwd.resolve(folder).resolve(command + ending)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElse(null);
  }

  /** The jar that this code runs from. */
  public static Path ownJar() {
    try {
      return Path.of(Executables.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The command line that runs a Docket command in a JVM of its own. */
  public static List<String> docket(String... arguments) {
    String java = SideCar.java().toString();
    return Stream.concat(
            Stream.of(java, "-XX:+UseSerialGC", "-Xlog:disable", "-jar", ownJar().toString()),
            Stream.of(arguments))
        .toList();
  }
}
