package dev.docket.supervisor.process;

import static java.util.Objects.requireNonNull;

import dev.docket.javaagent.join.SideCar;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Makes the archive of parsed classes from which the launcher and side-cars start faster. */
public final class ClassArchiver {
  private static final int KEPT = 4;
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  private ClassArchiver() {}

  /** Makes it for this jar and this Java, unless another process is doing so. */
  public static void make(Path archive) throws IOException {
    Path folder = requireNonNull(archive.toAbsolutePath().getParent());
    Path work = Path.of(archive + ".making");
    PrivateFiles.createDirectories(folder);
    if (Files.exists(work)
        && Files.getLastModifiedTime(work).toInstant().plus(ABANDONED).isBefore(Instant.now())) {
      PrivateFiles.deleteTree(work);
    }
    Files.createDirectory(work);
    try {
      String jar = SideCar.jar().toString();
      Path made = work.resolve("archive");
      if (!java(
              work,
              "-XX:TieredStopAtLevel=1",
              "-XX:DumpLoadedClassList=list",
              "-jar",
              jar,
              "rehearse")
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

  /** Runs a JVM at low priority, with none of the user's keys or settings. */
  private static boolean java(Path work, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("nice", SideCar.java().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(work.toFile()).inheritIO();
    builder.environment().keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
    builder.environment().put("HOME", work.toAbsolutePath().toString());
    return builder.start().onExit().join().exitValue() == 0;
  }
}
