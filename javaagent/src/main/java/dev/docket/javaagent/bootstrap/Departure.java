package dev.docket.javaagent.bootstrap;

import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.link.Link;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;

/** The JVM's last act, after the application's own shutdown hooks, which may still make calls. */
final class Departure {
  private static final int CAP_CROSSED = Keeper.CAP_CROSSED;

  /** The JDK runs ten hooks in order; the application's all run in the second. */
  private static final int LAST_SLOT = 9;

  private final Link link;
  private final Deque<Owned> sideCars = new ConcurrentLinkedDeque<>();
  private final AtomicReference<Integer> requested = new AtomicReference<>();
  private volatile boolean mainFailed;

  private record Owned(Keeper sideCar, CompletableFuture<Integer> ended) {}

  Departure(Link link) {
    this.link = link;
  }

  void register() {
    Live.type("java.lang.Shutdown", null).call("add", LAST_SLOT, false, (Runnable) this::leave);
  }

  /** Learns the code that the JVM will exit with. Call on the main thread. */
  Library exitCodes() {
    Thread main = Thread.currentThread();
    Thread.UncaughtExceptionHandler usual = main.getUncaughtExceptionHandler();
    main.setUncaughtExceptionHandler(
        (thread, failure) -> {
          mainFailed = true;
          usual.uncaughtException(thread, failure);
        });
    return Library.unlisted(
        "exit-code",
        Point.before(
            "java.lang.Shutdown",
            "exit",
            1,
            call -> requested.compareAndSet(null, call.argument(0).number())));
  }

  /** Passes on what a side-car says, and exits when it asks. */
  void follow(Keeper sideCar) {
    CompletableFuture<Integer> ended = new CompletableFuture<>();
    sideCars.push(new Owned(sideCar, ended));
    Link.background(
        "docket-side-car",
        () ->
            ended.complete(
                sideCar.follow(
                    () -> Link.background("docket-stop", () -> System.exit(CAP_CROSSED)))));
  }

  private void leave() {
    link.flush();
    boolean crossed = false;
    for (Owned owned : sideCars) {
      owned.sideCar().leave(requireNonNullElse(requested.get(), mainFailed ? 1 : 0) & 0xff);
      int code = owned.ended().join();
      crossed |= code == CAP_CROSSED;
      if (code != 0 && code != CAP_CROSSED) {
        Link.tell("docket: the supervisor ended without a receipt; run `docket recover`");
      }
    }
    if (crossed) {
      Runtime.getRuntime().halt(CAP_CROSSED);
    }
  }
}
