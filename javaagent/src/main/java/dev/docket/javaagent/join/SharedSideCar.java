package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A share in the side-car that one client's wrappers have in common. They meet at a file that holds
 * its ticket. Each member holds a shared lock on it, which the system drops however the member
 * ends, and the side-car waits for the exclusive one.
 */
public final class SharedSideCar implements AutoCloseable {
  /** The bytes that are locked lie past the content, since some systems enforce locks. */
  private static final long DOOR = 1L << 30;

  private static final long PRESENCE = DOOR + 1;

  /** Like presence, but the side-car never asks for it, so a member can see whether it is alone. */
  private static final long COMPANY = DOOR + 2;

  private static final int RECEIPT_SECONDS = 30;

  private final FileChannel file;
  private final FileLock presence;
  private final FileLock company;
  private final String supervisor;
  private final Ticket ticket;

  /** What a meeting file holds: the name of the side-car's process, and then its ticket. */
  private record Notice(String supervisor, @Nullable Ticket ticket) {
    static Notice read(byte[] content) {
      String[] lines = new String(content, UTF_8).split("\n", 2);
      return new Notice(lines[0], lines.length == 2 ? Ticket.parse(lines[1]) : null);
    }
  }

  private SharedSideCar(Path path, List<String> flags, List<String> argv, Consumer<String> notes)
      throws IOException {
    file = open(path);
    FileLock door = file.lock(DOOR, 1, false);
    try (door) {
      presence = file.lock(PRESENCE, 1, true);
      company = file.lock(COMPANY, 1, true);
      Notice notice = Notice.read(Channels.newInputStream(file).readAllBytes());
      Ticket last = notice.ticket();
      if (last != null && isRunning(notice.supervisor())) {
        supervisor = notice.supervisor();
        ticket = last;
      } else {
        SideCar started = SideCar.start("--shared=" + path, flags, argv, null, last);
        ticket = started.await(notes);
        supervisor = LiveRuns.name(started.handle());
        Channels.newOutputStream(file.truncate(0))
            .write((supervisor + "\n" + Form.encode(ticket.variables())).getBytes(UTF_8));
      }
    }
  }

  /**
   * Joins the side-car for a client and a policy, and starts it if there is none. Keep the result
   * reachable until it is closed.
   *
   * @param flags those of {@code docket run}, with absolute paths; wrappers with other flags get
   *     another side-car
   * @param argv the command that the receipt names, if this starts the run
   * @param notes takes each line that the side-car has for the user
   * @throws JoinException if it cannot be started
   */
  public static SharedSideCar join(
      ProcessHandle client, List<String> flags, List<String> argv, Consumer<String> notes) {

    try {
      Path directory = LiveRuns.directory();
      LiveRuns.sweep(directory);
      return new SharedSideCar(
          directory.resolve(LiveRuns.name(client) + "-" + Ticket.fingerprint(flags)),
          flags,
          argv,
          notes);
    } catch (IOException e) {
      throw new JoinException("cannot share a supervisor: " + e.getMessage());
    }
  }

  /**
   * Finds, without joining it, the run of the nearest ancestor whose wrappers share one. It may
   * begin or end at any time.
   *
   * @throws IOException if there is none, or more than one
   */
  public static Ticket find() throws IOException {
    for (Optional<ProcessHandle> up = ProcessHandle.current().parent();
        up.isPresent();
        up = up.get().parent()) {
      List<Ticket> runs = runsOf(up.get());
      if (runs.size() == 1) {
        return runs.get(0);
      } else if (runs.size() > 1) {
        throw new IOException(
            "this client's wrapped servers are in "
                + runs.size()
                + " runs; wrap them all with the same flags");
      }
    }
    throw new IOException(
        "this server is not inside a run, and no wrapped server of its client has begun one; call"
            + " such a server's tool, start the client under `docket run`, or set"
            + " DOCKET_PROXY_URL");
  }

  private static List<Ticket> runsOf(ProcessHandle client) throws IOException {
    List<Ticket> runs = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(LiveRuns.directory(), LiveRuns.name(client) + "-*")) {
      for (Path file : files) {
        Notice notice = Notice.read(Files.readAllBytes(file));
        Ticket ticket = notice.ticket();
        if (ticket != null && isRunning(notice.supervisor())) {
          runs.add(ticket);
        }
      }
    }
    return runs;
  }

  /** A process that has died, but that nobody has reaped yet, has no command. */
  private static boolean isRunning(String name) {
    return LiveRuns.process(name).flatMap(process -> process.info().command()).isPresent();
  }

  public Ticket ticket() {
    return ticket;
  }

  /** Leaves. The last member to leave waits for the receipt. */
  @Override
  public void close() throws IOException {
    try (file) {
      file.lock(DOOR, 1, false);
      company.release();
      boolean last = file.tryLock(COMPANY, 1, false) != null;
      presence.release();
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(RECEIPT_SECONDS);
      while (last && file.size() > 0 && isRunning(supervisor) && System.nanoTime() < deadline) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
    }
  }

  /**
   * For the side-car: waits until its last member has gone.
   *
   * @return to be closed once the receipt is written; until then newcomers wait
   */
  public static Closeable awaitEmpty(Path path) throws IOException {
    FileChannel file = open(path);
    file.lock(PRESENCE, 1, false);
    return () -> file.truncate(0).close();
  }

  private static FileChannel open(Path path) throws IOException {
    return FileChannel.open(
        path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }
}
