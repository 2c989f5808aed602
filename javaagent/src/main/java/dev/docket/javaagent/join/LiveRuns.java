package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the run that this process is inside. Some parents strip the environment, so each run also
 * leaves its ticket in a directory that only this user can read, under the name of its top process.
 */
public final class LiveRuns {
  private static final Path SELF = Path.of("/proc/self");
  private static final Duration STALE = Duration.ofHours(1);
  private static final int START_TIME_FIELD = 19;

  private LiveRuns() {}

  /**
   * The run that the environment names, or else that of the nearest ancestor. It may have ended.
   */
  public static @Nullable Ticket find(Map<String, String> environment) {
    if (!environment.getOrDefault(Ticket.URL_VARIABLE, "").isBlank()) {
      Map<String, String> variables = new TreeMap<>();
      for (Map.Entry<String, String> variable : environment.entrySet()) {
        if (variable.getKey().startsWith("DOCKET_")) {
          variables.put(variable.getKey(), variable.getValue());
        }
      }
      return new Ticket(variables);
    }
    try {
      Path directory = directory();
      for (Optional<ProcessHandle> up = ProcessHandle.current().parent();
          up.isPresent();
          up = up.get().parent()) {
        Path file = directory.resolve(name(up.get()));
        Ticket ticket = Files.exists(file) ? Ticket.parse(Files.readString(file)) : null;
        if (ticket != null) {
          return ticket;
        }
      }
      return null;
    } catch (IOException e) {
      // No run can have left a ticket in a directory that is unusable.
      return null;
    }
  }

  /**
   * Makes a run known to a process's descendants, if the directory can be written.
   *
   * @return what takes that back
   */
  public static Runnable publish(ProcessHandle top, Ticket ticket) {
    try {
      Path directory = directory();
      sweep(directory);
      Path file = Files.writeString(directory.resolve(name(top)), Form.encode(ticket.variables()));
      return file.toFile()::delete;
    } catch (IOException e) {
      // The environment still names the run.
      return () -> {};
    }
  }

  /** A process's id and start time, since ids are used again. */
  static String name(ProcessHandle process) {
    try {
      // Java adds the boot time to this, which moves when the clock is set.
      String stat =
          Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat"), ISO_8859_1);
      return process.pid()
          + "-"
          + stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[START_TIME_FIELD];
    } catch (IOException e) {
      return process.pid()
          + "-"
          + process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    }
  }

  /** The process of that {@link #name}, which may have a suffix, if it is still there. */
  static Optional<ProcessHandle> process(String name) {
    return name.matches("\\d{1,18}-.*")
        ? ProcessHandle.of(Long.parseLong(name.substring(0, name.indexOf('-'))))
            .filter(process -> (name + "-").startsWith(name(process) + "-"))
        : Optional.empty();
  }

  /**
   * The private directory. Its place depends on no variable, since those may have been stripped.
   */
  public static Path directory() throws IOException {
    FileSystem files = FileSystems.getDefault();
    if (!files.supportedFileAttributeViews().contains("posix")) {
      return Files.createDirectories(Path.of(System.getProperty("java.io.tmpdir"), "docket-runs"));
    }
    UserPrincipal user =
        Files.exists(SELF)
            ? Files.getOwner(SELF)
            : files
                .getUserPrincipalLookupService()
                .lookupPrincipalByName(System.getProperty("user.name"));
    Path directory = Path.of("/tmp", "docket-runs-" + user.getName());
    Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
    if (!Files.exists(directory)) {
      Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(ownerOnly));
    }
    PosixFileAttributes found =
        Files.readAttributes(directory, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!found.isDirectory()
        || !found.owner().equals(user)
        || !found.permissions().equals(ownerOnly)) {
      throw new IOException(
          directory + " is not a directory that only " + user.getName() + " can use");
    }
    return directory;
  }

  /** Removes what killed processes left. */
  static void sweep(Path directory) throws IOException {
    long before = System.currentTimeMillis() - STALE.toMillis();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        if (entry.toFile().lastModified() < before
            && process(entry.getFileName().toString()).isEmpty()) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }
}
