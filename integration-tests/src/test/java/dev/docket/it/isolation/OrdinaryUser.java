package dev.docket.it.isolation;

import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs Docket without privileges: as the tests' own user, or as {@code nobody} if that is root. */
final class OrdinaryUser {
  private static final int NOBODY = 65534;

  final Sandbox box;

  /** A copy that the user owns, and so could change. */
  final Path jar;

  private final Path root;
  private final boolean privileged;

  OrdinaryUser(Path root) throws IOException {
    Needs.program("bwrap");
    this.root = root;
    this.box = new Sandbox(root);
    this.jar = Files.copy(Sandbox.JAR, root.resolve("docket.jar"));
    this.privileged = Files.getAttribute(root, "unix:uid").equals(0);
  }

  /** A command line for this user, who is given all the files written so far. */
  List<String> command(Object... words) throws IOException {
    if (!privileged) {
      return Sandbox.words(words);
    }
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        Files.setAttribute(file, "unix:uid", NOBODY, LinkOption.NOFOLLOW_LINKS);
        Files.setAttribute(file, "unix:gid", NOBODY, LinkOption.NOFOLLOW_LINKS);
      }
    }
    return Sandbox.words(
        Needs.program("setpriv"),
        "--reuid",
        NOBODY,
        "--regid",
        NOBODY,
        "--clear-groups",
        List.of(words));
  }

  List<String> docket(Object... arguments) {
    return Sandbox.words(Sandbox.JAVA, "-XX:TieredStopAtLevel=1", "-jar", jar, List.of(arguments));
  }

  /** The command line of an isolated run of a shell script. */
  List<String> isolated(String script, Object... flags) throws IOException {
    return command(docket("run", "--isolate", List.of(flags), "--", "sh", "-c", script));
  }

  Result run(String script, Object... flags) throws IOException {
    return box.start(isolated(script, flags)).finish();
  }

  /** A command in a network of loopback alone, in which root can still become this user. */
  List<String> offline(List<String> command) {
    List<String> words = new ArrayList<>(Loopback.only(command));
    if (privileged) {
      words.remove("--map-root-user");
    }
    return words;
  }
}
