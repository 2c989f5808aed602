package dev.docket.supervisor.isolation;

import dev.docket.javaagent.join.Form;
import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.supervisor.launch.LaunchFolder;
import dev.docket.supervisor.process.Executables;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.process.Signals;
import dev.docket.supervisor.workspace.Site;
import dev.docket.supervisor.workspace.scan.Names;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * One run's sandbox. The host's files stay in view, but for Docket's own and the protected ones.
 */
public final class Isolation implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(2);

  /** Java cannot pass on descriptors, so a shell opens the filter and the sign of readiness. */
  private static final String OUTSIDE = "exec \"$@\" 8>\"$0/ready\" 9<\"$0/filter\"";

  /** Starts the bridge, waits until it listens, and becomes the command. */
  private static final String INSIDE =
      """
      [ "$("$1" -i --ignore-signal=INT,QUIT,TERM,HUP LC_ALL=C.UTF-8 "$2" -Xrs -Xmx32m -Xss256k \
      -XX:MaxDirectMemorySize=1g -XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Xlog:disable \
      -XX:+DisableAttachMechanism -cp "$3" "$4" "$5" "$6/gateway" "$6/ticket" </dev/null 8>&- &)" = ready ] || exit
      echo >&8
      shift 6
      exec "$@" 8>&-
      """;

  private final Bubblewrap bubblewrap;
  private final Site site;
  private final Mounts mounts = new Mounts();
  private final LaunchFolder folder = new LaunchFolder();

  /**
   * Where a JVM listens for a debugging tool once a signal asks it to. A directory there keeps it
   * from listening, and so keeps the keys in the supervisor's memory out of reach.
   */
  private final Path attachPoint = Path.of("/tmp", ".java_pid" + ProcessHandle.current().pid());

  /**
   * Checks that the run can be isolated. It writes nothing.
   *
   * @throws BadInputException with the remedy, if it cannot
   */
  public Isolation(Site site) {
    this.bubblewrap = Bubblewrap.require();
    this.site = site;
    requireHideable(site.evidence().root(), "--docket-dir");
    requireHideable(site.user().root(), "DOCKET_HOME");
  }

  private void requireHideable(Path directory, String setting) {
    if (site.root().startsWith(Names.resolved(directory.toAbsolutePath()))) {
      throw Bubblewrap.unavailable(
          directory
              + " must be hidden, and holds the working directory; choose another "
              + setting);
    }
    for (Path up = directory.toAbsolutePath(); up.getParent() != null; up = up.getParent()) {
      if (Files.isSymbolicLink(up) && Files.isWritable(up.getParent())) {
        throw Bubblewrap.unavailable(
            up
                + " is a link, which the agent could point elsewhere; give the real path in "
                + setting);
      }
    }
  }

  /** Where the gateway must listen. */
  public Path socket() throws IOException {
    return folder.get().resolve("gateway");
  }

  /**
   * Starts a command inside, and waits until it has its way to the gateway.
   *
   * @param builder with the command and its environment
   * @param readOnly paths to protect, beside Docket's own program
   * @throws IOException if the sandbox could not be made, in which case the command has not run
   */
  public Process start(ProcessBuilder builder, int port, Ticket ticket, List<Path> readOnly)
      throws IOException {
    Path files = folder.get();
    Files.write(files.resolve("filter"), TerminalFilter.compile());
    Files.writeString(files.resolve("ticket"), Form.encode(ticket.variables()));
    List<String> options =
        new ArrayList<>(List.of("--seccomp", "9", "--chdir", site.root().toString()));
    options.addAll(arrange(readOnly));
    // Bubblewrap would die of a Ctrl-C that is meant for the command, and take the command along.
    String signals = String.join(",", Signals.notIgnored());
    List<String> command =
        new ArrayList<>(
            List.of(
                Bubblewrap.ENV,
                "--ignore-signal=" + signals,
                "/bin/sh",
                "-c",
                OUTSIDE,
                files.toString()));
    command.addAll(bubblewrap.command(options));
    command.addAll(
        List.of(Bubblewrap.ENV, "--default-signal=" + signals, "/bin/sh", "-c", INSIDE, "docket"));
    command.addAll(
        List.of(
            Bubblewrap.ENV,
            Executables.docket().get(0),
            Executables.ownJar().toString(),
            Bridge.class.getName(),
            Integer.toString(port),
            files.toString()));
    command.addAll(builder.command());
    Process sandbox = builder.command(command).start();
    File ready = files.resolve("ready").toFile();
    while (ready.length() == 0 && sandbox.isAlive()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    if (ready.length() == 0) {
      throw new IOException(
          "cannot isolate a run: the sandbox could not be made, for the reason above");
    }
    return sandbox;
  }

  private List<String> arrange(List<Path> readOnly) throws IOException {
    for (Path path : readOnly) {
      mounts.protect(path);
    }
    mounts.protect(folder.get());
    mounts.protect(Executables.ownJar());
    mounts.protect(Path.of(System.getProperty("java.home")));
    String launcher = System.getProperty("docket.launcher");
    if (launcher != null) {
      mounts.protect(Path.of(launcher));
    }
    // The launcher's second half and its flags, where an installation and a checkout have them.
    for (String part : List.of("launch.sh", "jvm")) {
      mounts.protect(Executables.ownJar().resolveSibling(part));
      mounts.protect(Executables.ownJar().resolveSibling("../src/main/bin/" + part));
    }
    try {
      PrivateFiles.createDirectories(site.user().root());
    } catch (FileSystemException e) {
      // A home that cannot be written has nothing to hide.
    }
    mounts.hide(site.user().root());
    mounts.hide(site.evidence().root());
    if (site.signingKey() != null) {
      mounts.hide(site.signingKey());
    }
    // One that a killed supervisor left serves as well.
    if (!Files.isDirectory(attachPoint, LinkOption.NOFOLLOW_LINKS)) {
      Files.deleteIfExists(attachPoint);
      Files.createDirectory(attachPoint);
    }
    mounts.hide(attachPoint);
    mounts.replace(LiveRuns.directory());
    // JVMs keep a file there by process id, and each sandbox counts its ids from one.
    mounts.replace(
        Files.createDirectories(Path.of("/tmp", "hsperfdata_" + System.getProperty("user.name"))));
    return mounts.options();
  }

  /** The command's own process in a sandbox: the one that the sandbox's first process started. */
  public static Optional<ProcessHandle> command(Process sandbox) {
    return sandbox
        .children()
        .flatMap(ProcessHandle::children)
        .filter(Isolation::isSecond)
        .findAny();
  }

  private static boolean isSecond(ProcessHandle process) {
    return ProcessTree.read(process, "status")
        .lines()
        .anyMatch(line -> line.startsWith("NSpid:") && line.endsWith("\t2"));
  }

  @Override
  public void close() throws IOException {
    attachPoint.toFile().delete();
    folder.close();
  }
}
