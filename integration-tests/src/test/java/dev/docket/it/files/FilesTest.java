package dev.docket.it.files;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the tests of watching and restoring share. */
abstract class FilesTest extends SandboxTest {
  @CanIgnoreReturnValue
  Result run(String script, Object... flags) throws IOException {
    return box.docket("run", List.of(flags), "--", "sh", "-c", script);
  }

  void shell(String script) throws IOException {
    box.start(List.of("sh", "-ec", script)).finish().expect(0);
  }

  List<String> policy(String files) throws IOException {
    return List.of(
        "-p", Files.writeString(temp.resolve("policy.toml"), "[files]\n" + files).toString());
  }

  String read(String name) {
    return Sandbox.read(box.work.resolve(name));
  }

  List<String> changes() {
    return box.events("fs.change").stream()
        .map(change -> change.get("change").text() + " " + change.get("path").text())
        .toList();
  }

  /** Each path's outcome in a restore's JSON. */
  static Map<String, String> outcomes(Result restore) {
    return restore.json().get("records").items().stream()
        .collect(
            Collectors.toMap(step -> step.get("path").text(), step -> step.get("outcome").text()));
  }

  /**
   * The mode and content of all in the working directory but the evidence, read without Docket's
   * code.
   */
  Map<String, String> state() throws IOException {
    Map<String, String> state = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(box.work)) {
      for (Path path : paths.filter(each -> !each.startsWith(box.directory().root())).toList()) {
        String content =
            Files.isSymbolicLink(path)
                ? "-> " + Files.readSymbolicLink(path)
                : Files.isRegularFile(path)
                    ? Base64.getEncoder().encodeToString(Files.readAllBytes(path))
                    : "";
        state.put(
            path.toUri().getRawPath().replaceFirst("/$", ""),
            Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS) + " " + content);
      }
    }
    return state;
  }

  List<Path> blobs() throws IOException {
    try (Stream<Path> paths = Files.walk(box.home.resolve(".docket/store/objects"))) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  /** Runs Docket bound by file modes, which root is not. */
  Result unprivileged(Object... arguments) throws IOException {
    boolean root = Files.getAttribute(temp, "unix:uid").equals(0);
    return box.start(
            Sandbox.words(
                root
                    ? List.of(
                        Needs.program("setpriv"), "--bounding-set=-dac_override,-dac_read_search")
                    : List.of(),
                Sandbox.command(arguments)))
        .finish();
  }
}
