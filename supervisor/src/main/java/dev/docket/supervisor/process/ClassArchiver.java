package dev.docket.supervisor.process;

import static java.util.Objects.requireNonNull;

import dev.docket.javaagent.join.JvmFlags;
import dev.docket.javaagent.join.SideCar;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Makes the archive of parsed classes from which the launcher and side-cars start faster. */
public final class ClassArchiver {
  private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";
  private static final int KEPT = 4;
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  private ClassArchiver() {}

  /**
   * Has the archive that this JVM's starter named made in the background, if it is missing. The
   * maker is nobody's child and has none of a run's variables, so no run counts it as its own.
   */
  public static void startIfMissing() {
    String archive = System.getProperty(JvmFlags.ARCHIVE_PROPERTY);
    if (archive == null || new File(archive).exists() || isBeingMade(Path.of(archive))) {
      return;
    }
    List<String> command = SideCar.ownSession();
    command.addAll(List.of("/bin/sh", "-c", "nice \"$@\" &", "sh", SideCar.java().toString()));
    command.addAll(List.of(QUICK_JIT, "-jar", SideCar.jar().toString(), "rehearse", archive));
    try {
      bare(command)
          .redirectErrorStream(true)
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      // With no shell there is no archive, and Docket only starts more slowly.
    }
  }

  private static Path workshop(Path archive) {
    return Path.of(archive + ".making");
  }

  private static boolean isBeingMade(Path archive) {
    return workshop(archive).toFile().lastModified()
        > System.currentTimeMillis() - ABANDONED.toMillis();
  }

  /** Makes it for this jar and this Java, unless another process is doing so. */
  public static void make(Path archive) throws IOException {
    Path folder = requireNonNull(archive.toAbsolutePath().getParent());
    Path work = workshop(archive);
    PrivateFiles.createDirectories(folder);
    if (Files.exists(work) && !isBeingMade(archive)) {
      PrivateFiles.deleteTree(work);
    }
    Files.createDirectory(work);
    try {
      String jar = SideCar.jar().toString();
      Path made = work.resolve("archive");
      if (!java(work, QUICK_JIT, "-XX:DumpLoadedClassList=list", "-jar", jar, "rehearse")
          || !java(
              work,
              "-Xshare:dump",
              "-XX:SharedClassListFile=list",
              "-XX:SharedArchiveFile=archive",
              "-cp",
              jar)) {
        // An empty one says that this Java cannot, so that it is not tried on every start.
        made = Files.createFile(work.resolve("empty"));
      }
      Files.move(made, archive, StandardCopyOption.ATOMIC_MOVE);
      List<Path> all = new ArrayList<>(DocketDirectory.list(folder, ".jsa"));
      all.sort(Comparator.comparingLong(file -> -file.toFile().lastModified()));
      for (Path old : all.subList(Math.min(KEPT, all.size()), all.size())) {
        Files.deleteIfExists(old);
      }
    } finally {
      PrivateFiles.deleteTree(work);
    }
  }

  /** Runs a JVM, and gives up on it before another maker would take over. */
  private static boolean java(Path work, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(SideCar.java().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = bare(command).directory(work.toFile()).inheritIO();
    builder.environment().put("HOME", work.toAbsolutePath().toString());
    Process jvm = builder.start();
    jvm.onExit().completeOnTimeout(jvm, ABANDONED.toSeconds() / 3, TimeUnit.SECONDS).join();
    return jvm.destroyForcibly().onExit().join().exitValue() == 0;
  }

  /** A process with none of the user's keys or settings. */
  private static ProcessBuilder bare(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
    return builder;
  }
}
