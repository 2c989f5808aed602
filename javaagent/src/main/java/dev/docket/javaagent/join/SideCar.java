package dev.docket.javaagent.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A supervisor that this process started from Docket's jar. Its output is a pipe to this process,
 * on which lines for the user are mixed with two of its own. Its input ends when this process does.
 */
public final class SideCar {
  private static final String READY = "\0ready ";

  /** The line by which a side-car asks its owner to exit. */
  public static final String STOP = "\0stop";

  private static final Path SETSID = Path.of("/usr/bin/setsid");

  private final Process process;
  private final List<String> flags;
  private final BufferedReader output;
  private final Function<Ticket, SideCar> again;

  private SideCar(Process process, List<String> flags, Function<Ticket, SideCar> again) {
    this.process = process;
    this.again = again;
    this.flags = flags;
    this.output = process.inputReader(UTF_8);
  }

  /**
   * Starts a side-car whose run ends when this process leaves it, or dies.
   *
   * @param flags those of {@code docket run}
   * @param argv the command that the receipt names
   * @param outer the run that this process is inside, whose policy then binds as well
   */
  public static SideCar owned(List<String> flags, List<String> argv, @Nullable Ticket outer) {
    return start("--owner=" + ProcessHandle.current().pid(), flags, argv, outer, null);
  }

  /** Starts another in place of this one, which has died, with the same address and run. */
  public SideCar restart(Ticket run) {
    return again.apply(run);
  }

  /**
   * Starts a side-car.
   *
   * @param resumed the run that it is to go on with, if any
   */
  static SideCar start(
      String role,
      List<String> flags,
      List<String> argv,
      @Nullable Ticket outer,
      @Nullable Ticket resumed) {
    List<String> command = ownSession();
    command.add(java().toString());
    command.addAll(JvmFlags.serving());
    command.addAll(JvmFlags.classArchive());
    command.addAll(List.of("-jar", jar().toString(), "side-car", role));
    command.addAll(flags);
    URI address = resumed == null ? null : URI.create(resumed.url());
    if (resumed != null && address != null) {
      command.removeIf(flag -> flag.startsWith("--port="));
      command.add("--port=" + address.getPort());
      command.add("--resume=" + resumed.variables().get("DOCKET_SESSION"));
    }
    command.add("--");
    command.addAll(argv);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // With the Java agent in one of these, each side-car would start another.
    for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
      builder.environment().remove(variable);
    }
    if (outer != null) {
      builder.environment().put(Ticket.URL_VARIABLE, outer.url());
      builder
          .environment()
          .put(Ticket.EGRESS_VARIABLE, outer.variables().getOrDefault(Ticket.EGRESS_VARIABLE, ""));
    }
    if (address != null) {
      builder.environment().put("DOCKET_TOKEN", address.getPath().replace("/", ""));
    }
    try {
      return new SideCar(builder.start(), flags, run -> start(role, flags, argv, outer, run));
    } catch (IOException e) {
      throw new JoinException("cannot start a supervisor: " + e.getMessage());
    }
  }

  /** The start of a command line whose process outlives a signal to this process's group. */
  public static List<String> ownSession() {
    return new ArrayList<>(Files.isExecutable(SETSID) ? List.of(SETSID.toString()) : List.of());
  }

  /** The program that this JVM was started as. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** The jar that this code was loaded from. */
  public static Path jar() {
    return Path.of(
        URI.create(SideCar.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The line by which a side-car says that its run has begun. */
  public static String ready(Ticket ticket) {
    return READY + Form.encode(ticket.variables());
  }

  /**
   * Waits until the run has begun.
   *
   * @param notes takes each line that the side-car has for the user
   * @throws JoinException with the side-car's own complaint and exit code, if it could not start
   */
  public Ticket await(Consumer<String> notes) {
    List<String> said = new ArrayList<>();
    for (String line = next(); line != null; line = next()) {
      Ticket ticket = line.startsWith(READY) ? Ticket.parse(line.substring(READY.length())) : null;
      if (ticket != null) {
        said.forEach(notes);
        return ticket.startedWith(flags);
      } else if (!line.contains("side-car --help")) {
        said.add(line);
      }
    }
    throw new JoinException(
        said.isEmpty()
            ? "the supervisor ended before it was ready"
            : String.join("\n", said).replaceFirst("docket: error: ", ""),
        Math.max(1, process.onExit().join().exitValue()));
  }

  /** Passes on what the side-car says, its summary included, until it ends; gives its exit code. */
  public int follow(Consumer<String> notes, Runnable onStop) {
    for (String line = next(); line != null; line = next()) {
      if (line.equals(STOP)) {
        onStop.run();
      } else {
        notes.accept(line);
      }
    }
    return process.onExit().join().exitValue();
  }

  /** Ends an owned side-car's run, with the code that this process is about to exit with. */
  public void leave(int exitCode) {
    try (OutputStream input = process.getOutputStream()) {
      input.write((exitCode + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      // It has gone already, which its follower reports.
    }
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  private @Nullable String next() {
    try {
      return output.readLine();
    } catch (IOException e) {
      return null;
    }
  }
}
