package dev.docket.supervisor.process;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;

/** The user's terminal, whose modes a stopped agent has had no chance to put back. */
public final class Terminal {
  private static final File DEVICE = new File("/dev/tty");

  /**
   * Leaves the alternate screen, shows the cursor, and ends mouse, focus, paste and key reporting.
   */
  private static final String RESET =
      "\0337\033[?1047l\0338\033[?25h\033[?1000l\033[?1002l\033[?1003l\033[?1006l\033[?1004l\033[?2004l\033[<u\033[0m";

  /** Found before the agent runs, which could otherwise put one of its own earlier on the PATH. */
  private static final String STTY =
      Objects.toString(Executables.find("stty", Path.of(""), System.getenv()), "stty");

  private static final int GROUP = 2;
  private static final int FOREGROUND_GROUP = 5;

  private final String modes;

  /** Notes the terminal's modes, if Docket is in the foreground of one. */
  public Terminal() {
    this.modes = isForeground() ? stty("-g") : "";
  }

  /** Whether standard output is a terminal, and not a pipe or a file. */
  @SuppressWarnings(
      "SystemConsoleNull") // It is null off a terminal on the JDKs that Docket runs on.
  public static boolean isStandardOutput() {
    return System.console() != null;
  }

  /** Whether Ctrl-C reaches this process and its child straight from a terminal. */
  public static boolean isForeground() {
    List<String> status = ProcessTree.status(ProcessHandle.current());
    return status.isEmpty()
        ? stty("-g").length() > 0
        : status.get(GROUP).equals(status.get(FOREGROUND_GROUP));
  }

  /** Puts the modes back, and with them the screen if the agent had taken the terminal over. */
  public void restore() {
    if (modes.isEmpty() || !isForeground() || modes.equals(stty("-g"))) {
      return;
    }
    stty(modes);
    try (Writer terminal = Files.newBufferedWriter(DEVICE.toPath(), StandardOpenOption.WRITE)) {
      terminal.write(RESET + "\n");
    } catch (IOException e) {
      // The terminal has gone, and with it the need.
    }
  }

  @CanIgnoreReturnValue
  private static String stty(String argument) {
    try {
      Process stty =
          new ProcessBuilder(STTY, argument)
              .redirectInput(DEVICE)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return new String(stty.getInputStream().readAllBytes(), US_ASCII).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
