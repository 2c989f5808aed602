package dev.docket.supervisor.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.supervisor.process.Executables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The system's bubblewrap, and the command line that makes a sandbox with it. */
public final class Bubblewrap {
  static final String ENV = "/usr/bin/env";

  /** Not the user's PATH, on which an earlier agent could have left a program of its own. */
  private static final Map<String, String> SYSTEM =
      Map.of("PATH", "/usr/bin:/bin:/run/wrappers/bin:/run/current-system/sw/bin");

  /**
   * With user namespaces of its own, a process could drop the mounts that keep a path from being
   * renamed.
   */
  private static final String WALLS =
      "--unshare-user --disable-userns --unshare-net --unshare-pid --unshare-ipc --cap-drop ALL"
          + " --die-with-parent --bind / /";

  private static final String KERNEL_FILES = "--dev /dev --proc /proc --ro-bind-try /sys /sys";

  private final Path program;

  private Bubblewrap(Path program) {
    this.program = program;
  }

  /**
   * Finds it, and tries it.
   *
   * @throws BadInputException with the remedy, if there can be no isolation here
   */
  public static Bubblewrap require() {
    if (!System.getProperty("os.name").equals("Linux") || !TerminalFilter.fitsThisMachine()) {
      throw unavailable("it needs Linux on x86-64 or AArch64; --hold-keys works everywhere");
    }
    Path program = Executables.find("bwrap", Path.of("/"), SYSTEM);
    if (program == null) {
      throw unavailable(
          "bubblewrap is not installed; run `apt install bubblewrap` or `dnf install bubblewrap`");
    }
    Bubblewrap found = new Bubblewrap(program);
    found.tryOut();
    return found;
  }

  private void tryOut() {
    List<String> command = command(List.of());
    command.addAll(List.of(ENV, "--default-signal=INT", "/bin/sh", "-c", ":"));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    try {
      Process trial = builder.start();
      String said = new String(trial.getInputStream().readAllBytes(), UTF_8).strip();
      if (trial.onExit().join().exitValue() != 0) {
        throw unavailable(
            Printable.shorten(said.lines().findFirst().orElse("bwrap failed"), 200)
                + "; "
                + remedy(said));
      }
    } catch (IOException e) {
      throw unavailable(program + " cannot be run: " + BadInputException.cause(e));
    }
  }

  private static String remedy(String said) {
    return said.contains("--disable-userns") || said.contains("default-signal")
        ? "install bubblewrap 0.8 and GNU coreutils 8.31, or later ones"
        : "allow unprivileged user namespaces: the sysctls user.max_user_namespaces and"
            + " kernel.unprivileged_userns_clone, on Ubuntu AppArmor's bwrap-userns-restrict"
            + " profile, and in a container its seccomp profile. An isolated run cannot hold"
            + " another";
  }

  static BadInputException unavailable(String why) {
    return new BadInputException("cannot isolate a run: " + why);
  }

  /** The command line up to the program that is to run inside. */
  List<String> command(List<String> options) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(WALLS.split(" ")));
    command.addAll(options);
    command.addAll(List.of(KERNEL_FILES.split(" ")));
    command.add("--");
    return command;
  }

  @Override
  public String toString() {
    return program.toString();
  }
}
