package dev.docket.supervisor.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The processes of one run: the child's descendants and, on Linux, any process whose environment
 * has the run's mark, which finds those that detached themselves.
 */
public final class ProcessTree {
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LONGEST_KILL = Duration.ofSeconds(5);

  private final String mark;

  private final Set<ProcessHandle> known = new LinkedHashSet<>();

  public ProcessTree(String sessionId) {
    this.mark = variable(sessionId) + "=";
  }

  /** The variable that marks a run's processes. A run inside it adds its own and keeps this one. */
  public static String variable(String sessionId) {
    return "DOCKET_IN_" + sessionId;
  }

  public synchronized void add(ProcessHandle root) {
    known.add(root);
  }

  /** The processes that are running now. Each stays known from here on, even if it is orphaned. */
  @CanIgnoreReturnValue
  public synchronized List<ProcessHandle> alive() {
    known.removeIf(process -> !isRunning(process));
    ProcessHandle.allProcesses()
        .filter(
            process ->
                !process.equals(ProcessHandle.current()) && read(process, "environ").contains(mark))
        .forEach(known::add);
    for (ProcessHandle process : List.copyOf(known)) {
      if (!process.parent().map(known::contains).orElse(false)) {
        process.descendants().forEach(known::add);
      }
    }
    return known.stream().filter(ProcessTree::isRunning).toList();
  }

  /** Sends TERM to all, and after the grace period KILL until a sweep finds none. */
  public void stop(Duration grace) {
    long start = System.nanoTime();
    List<ProcessHandle> left = alive();
    left.forEach(ProcessHandle::destroy);
    while (!left.isEmpty() && System.nanoTime() - start < grace.plus(LONGEST_KILL).toNanos()) {
      if (System.nanoTime() - start >= grace.toNanos()) {
        left.forEach(ProcessHandle::destroyForcibly);
      }
      LockSupport.parkNanos(POLL.toNanos());
      left = alive();
    }
  }

  /** A process's id and program, without its arguments, which may be secret. */
  public static String describe(ProcessHandle process) {
    String name = read(process, "comm").strip();
    return process.pid()
        + " ("
        + (name.isEmpty() ? process.info().command().orElse("unknown") : name)
        + ")";
  }

  /** A zombie has ended, though Java calls it alive until its parent reaps it. */
  private static boolean isRunning(ProcessHandle process) {
    List<String> status = status(process);
    return process.isAlive() && (status.isEmpty() || !status.get(0).equals("Z"));
  }

  /** The fields of {@code /proc/PID/stat} from the state on; none where there is no such file. */
  static List<String> status(ProcessHandle process) {
    String stat = read(process, "stat");
    return stat.isEmpty()
        ? List.of()
        : List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1));
  }

  /** One of a process's files in {@code /proc}; empty where there is none. */
  public static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
