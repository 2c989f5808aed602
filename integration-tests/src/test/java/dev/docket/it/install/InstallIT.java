package dev.docket.it.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Launcher;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Docket as a user gets it: from the archive and from a clone, outside the checkout. */
class InstallIT {
  private static final String NAME = "docket-" + System.getProperty("docket.version");
  private static final Path ARCHIVE = Needs.ROOT.resolve("supervisor/target/" + NAME + ".tar.gz");

  @TempDir private Path root;
  private Sandbox box;

  @BeforeEach
  void sandbox() {
    box = new Sandbox(root);
    box.environment.remove("LC_ALL");
  }

  @CanIgnoreReturnValue
  private Result run(Object... command) throws IOException {
    return box.start(Sandbox.words(command)).finish();
  }

  private void doesTheMainJob(Path docket) throws IOException {
    try (StubServer provider = StubServer.chat()) {
      run(docket, "run", "--max-calls", 2, provider.as("openai"), "--", docket, "script-agent")
          .expect(42);
      assertThat(provider.requests).hasSize(2);
    }
    assertThat(run(docket, "verify").expect(0).out()).contains("VERIFIED");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void theArchiveWorksThroughALinkFromAReadOnlyPathWithSpaces(int release) throws IOException {
    Path place = Files.createDirectories(root.resolve("my tools"));
    run(Needs.program("tar"), "-xzf", ARCHIVE, "-C", place).expect(0);
    Path docket =
        Files.createSymbolicLink(box.home.resolve("docket"), place.resolve(NAME + "/bin/docket"));
    box.environment.put("JAVA_HOME", Needs.java(release).getParent().getParent().toString());
    box.environment.remove(Launcher.NO_ARCHIVE);
    box.environment.remove(Sandbox.NO_PRACTICE);
    run("chmod", "-R", "a-w", place).expect(0);
    try {
      assertThat(run(docket, "--version").expect(0).out())
          .contains(System.getProperty("docket.version"));
      Path classes = Launcher.awaitClassArchive(box);
      assertThat(classes).isNotEmptyFile();
      doesTheMainJob(docket);

      // With sharing required, a JVM refuses to start on an archive that it cannot use.
      box.environment.put("JDK_JAVA_OPTIONS", "-Xshare:on");
      run(docket, "verify").expect(0);
      box.environment.remove("JDK_JAVA_OPTIONS");
      Files.delete(classes);
      Files.writeString(classes, "damaged");
      run(docket, "verify").expect(0);

      assertThat(Sandbox.read(place.resolve(NAME + "/share/bash-completion/completions/docket")))
          .contains("--max-usd");
    } finally {
      run("chmod", "-R", "u+w", place).expect(0);
    }
  }

  @Test
  void aCloneBuildsItselfOnFirstUse() throws IOException {
    Path git = Needs.program("git");
    Needs.that(Files.exists(Needs.ROOT.resolve(".git")), "a git checkout");
    Path clone = root.resolve("a clone");
    run(git, "-c", "safe.directory=*", "clone", "-q", Needs.ROOT.toUri(), clone).expect(0);
    // Offline, on the libraries that this build has fetched.
    Files.writeString(
        clone.resolve(".mvn/maven.config"),
        "-o\n-llr\n-Dmaven.repo.local=" + System.getProperty("docket.libraries") + "\n");
    box.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    box.environment.merge(
        "PATH", Needs.program("mvn").getParent().toString(), (path, maven) -> path + ":" + maven);

    assertThat(run(clone.resolve("docket"), "--version").expect(0).err())
        .contains("docket: building");
    doesTheMainJob(clone.resolve("docket"));
    if (run(git, "-C", Needs.ROOT, "status", "--porcelain").out().isEmpty()) {
      assertThat(Files.mismatch(clone.resolve("supervisor/target/docket.jar"), Sandbox.JAR))
          .as("where two builds of one commit first differ")
          .isEqualTo(-1);
    }
  }

  @Test
  void everyLibraryInTheJarIsCredited() throws IOException {
    String shaded = "dev/docket/shaded/";
    try (ZipFile jar = new ZipFile(Sandbox.JAR.toFile())) {
      String notices =
          new String(
              jar.getInputStream(jar.getEntry("dev/docket/legal/THIRD-PARTY.md")).readAllBytes(),
              UTF_8);
      List<String> credited =
          Pattern.compile("`([\\w.]+)`")
              .matcher(notices)
              .results()
              .map(name -> shaded + name.group(1).replace('.', '/'))
              .toList();

      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.startsWith(shaded) && name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> credited.stream().anyMatch(name::startsWith));
    }
  }
}
