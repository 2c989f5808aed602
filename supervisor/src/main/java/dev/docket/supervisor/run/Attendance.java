package dev.docket.supervisor.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.javaagent.join.LiveRuns;
import dev.docket.javaagent.join.SharedSideCar;
import dev.docket.javaagent.join.SideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.event.ProcessExited;
import dev.docket.supervisor.policy.Keys;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.process.Signals;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A side-car's run: it lasts as long as the processes that it serves, which it did not start. */
public final class Attendance {
  /** What is recorded for an owner that went without a word, as only a killed one does. */
  private static final int KILLED = 137;

  private final Run run;
  private final Consumer<String> starter;
  private final Duration grace;
  private final CompletableFuture<Integer> ended = new CompletableFuture<>();
  private volatile @Nullable Closeable door;

  /**
   * Takes charge of a run.
   *
   * @param starter takes lines for the process that started this one
   */
  public Attendance(Run run, Consumer<String> starter) {
    this.run = run;
    this.starter = starter;
    this.grace = run.options().policy().duration(Keys.GRACE_SECONDS);
    // The members get the same signal, and may make calls while they shut down.
    Signals.handle(
        List.of("INT", "TERM", "HUP"),
        signal -> {
          if (signal.equals("TERM")) {
            LockSupport.parkNanos(grace.toNanos());
            ended.complete(ExitCode.INTERRUPTED);
          }
        });
  }

  /**
   * Serves one application until it leaves, and stops it and its children at a cap.
   *
   * @param lifeline on which it sends its exit code, and which ends when it does
   */
  public Segment.Closed serveOwner(long pid, InputStream lifeline) throws IOException {
    Optional<ProcessHandle> owner = ProcessHandle.of(pid);
    Ticket ticket = new Ticket(run.variables());
    Runnable withdraw = owner.map(process -> LiveRuns.publish(process, ticket)).orElse(() -> {});
    starter.accept(SideCar.ready(ticket));
    run.gateway().expectModelCalls();
    endWith(
        () -> {
          String code = new BufferedReader(new InputStreamReader(lifeline, UTF_8)).readLine();
          return code == null ? KILLED : Integer.parseInt(code);
        });
    CompletableFuture<Boolean> stop = run.mustStop();
    CompletableFuture.anyOf(ended, stop).join();
    ProcessTree children = new ProcessTree(run.sessionId());
    String stoppedBy = ended.isDone() ? null : run.breached();
    if (stop.isDone()) {
      run.gateway().drain(grace);
      starter.accept(SideCar.STOP);
      CompletableFuture<Integer> left =
          ended.copy().completeOnTimeout(KILLED, grace.toNanos(), TimeUnit.NANOSECONDS);
      children.stop(grace);
      left.join();
      if (ended.complete(KILLED)) {
        owner.ifPresent(ProcessHandle::destroyForcibly);
      }
    }
    int exitCode = ended.join();
    run.journal().append(new ProcessExited(exitCode, stoppedBy));
    run.discloseSurvivors(children);
    withdraw.run();
    return run.finish(exitCode, exitCode == ExitCode.INTERRUPTED);
  }

  /** Serves the members that meet at a file until the last has gone. At a cap they get refusals. */
  public Segment.Closed serveMembers(Path meetingPlace) throws IOException {
    starter.accept(SideCar.ready(new Ticket(run.variables())));
    endWith(
        () -> {
          door = SharedSideCar.awaitEmpty(meetingPlace);
          // A killed wrapper's lock can go before its socket does.
          run.gateway().awaitWrappersGone(Duration.ofSeconds(10));
          return ExitCode.OK;
        });
    int exitCode = ended.join();
    Closeable held = door;
    try (held) {
      return run.finish(exitCode, exitCode == ExitCode.INTERRUPTED);
    }
  }

  private void endWith(Callable<Integer> departure) {
    Thread watcher =
        new Thread(
            () -> {
              try {
                ended.complete(departure.call());
              } catch (Exception e) {
                ended.complete(ExitCode.INTERNAL);
              }
            },
            "docket-members");
    watcher.setDaemon(true);
    watcher.start();
  }
}
