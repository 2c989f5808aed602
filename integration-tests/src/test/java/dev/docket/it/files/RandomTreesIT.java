package dev.docket.it.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomTreesIT extends FilesTest {
  private static final List<String> NAMES =
      List.of(
          "a",
          "b",
          "a.b",
          "a%20b",
          "%C3%A9",
          "%FF%FE",
          "%EF%BF%BDff",
          "-rf",
          "x%0Ay",
          "%5Bid%5D+",
          "token=abcdefgh");
  private static final int[] FILE_MODES = {0644, 0600, 0755, 0444, 0666};
  private static final int[] DIRECTORY_MODES = {0755, 0700, 0775, 01777};

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void aRestoreGivesTheOriginalAndItsUndoTheEditedTree(long seed) throws IOException {
    Random random = new Random(seed);
    List<Path> trees = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      trees.add(Files.createDirectory(box.work.resolve("tree" + i)));
      edit(trees.get(i), random, 3);
    }
    Map<String, String> original = state();
    try (Running run =
        box.start(Sandbox.command("run", "--snapshot", "--", "sh", "-c", "echo up; cat"))) {
      run.firstLine();
      for (Path tree : trees) {
        edit(tree, random, 3);
      }
      run.finish().expect(0);
    }
    Map<String, String> edited = state();
    assertThat(edited).isNotEqualTo(original);

    Json restore = box.docket("restore", "--apply", "--json").expect(0).json();
    assertThat(state()).isEqualTo(original);
    assertThat(box.docket("restore", "--json").expect(0).json().get("records").items())
        .allMatch(step -> step.get("outcome").text().startsWith("already"));
    box.docket("restore", "--undo", restore.get("record").text(), "--apply").expect(0);
    assertThat(state()).isEqualTo(edited);
  }

  private static void edit(Path directory, Random random, int depth) throws IOException {
    for (String name : NAMES) {
      Path path = Path.of(URI.create(directory.toUri() + name));
      boolean isDirectory = Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
      int choice = random.nextInt(14);
      if (choice < 5) {
        remove(path);
      }
      if (choice < 2) {
        byte[] content = new byte[random.nextInt(3) * random.nextInt(200)];
        random.nextBytes(content);
        chmod(Files.write(path, content), FILE_MODES, random);
      } else if (choice == 2) {
        Files.createSymbolicLink(
            path, Path.of(List.of("a", "../b", "nowhere", "..").get(random.nextInt(4))));
      } else if (choice == 3 && depth > 0) {
        edit(Files.createDirectory(path), random, depth - 1);
        chmod(path, DIRECTORY_MODES, random);
      } else if (choice == 5 && Files.exists(path) && !Files.isSymbolicLink(path)) {
        chmod(path, isDirectory ? DIRECTORY_MODES : FILE_MODES, random);
      } else if (choice > 5 && isDirectory) {
        edit(path, random, depth - 1);
      }
    }
  }

  private static void chmod(Path path, int[] modes, Random random) throws IOException {
    Files.setAttribute(path, "unix:mode", modes[random.nextInt(modes.length)]);
  }

  private static void remove(Path path) throws IOException {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(path)) {
        for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }
}
