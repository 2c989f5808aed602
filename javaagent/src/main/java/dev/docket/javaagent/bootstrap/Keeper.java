package dev.docket.javaagent.bootstrap;

import dev.docket.javaagent.join.JoinException;
import dev.docket.javaagent.join.SideCar;
import dev.docket.javaagent.join.Ticket;
import dev.docket.javaagent.link.Link;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Keeps an owned side-car going: one that dies is started again, at the same address. */
final class Keeper {
  static final int CAP_CROSSED = 42;

  private static final int MOST_RESTARTS = 5;
  private static final Duration WINDOW = Duration.ofMinutes(1);

  private final Ticket ticket;
  private final Deque<Long> restarts = new ArrayDeque<>();
  private volatile SideCar sideCar;
  private boolean leaving;

  Keeper(SideCar sideCar, Ticket ticket) {
    this.sideCar = sideCar;
    this.ticket = ticket;
  }

  /** Passes on what the side-cars say until the last has ended, and gives its exit code. */
  int follow(Runnable onStop) {
    int code;
    do {
      code = sideCar.follow(Link::tell, onStop);
    } while (code != 0 && code != CAP_CROSSED && restart());
    return code;
  }

  private synchronized boolean restart() {
    long now = System.nanoTime();
    restarts.removeIf(then -> now - then > WINDOW.toNanos());
    if (leaving) {
      return false;
    } else if (restarts.size() == MOST_RESTARTS) {
      Link.tell("docket: error: the supervisor keeps dying, so model calls fail from now on");
      return false;
    }
    restarts.add(now);
    try {
      SideCar fresh = sideCar.restart(ticket);
      fresh.await(Link::tell);
      sideCar = fresh;
      Link.tell("docket: the supervisor died, and was started again");
      return true;
    } catch (JoinException e) {
      Link.tell(
          "docket: error: the supervisor died and cannot be started again, so model calls fail: "
              + e.getMessage());
      return false;
    }
  }

  /** Ends the run, with the code that this process is about to exit with. */
  synchronized void leave(int exitCode) {
    leaving = true;
    sideCar.leave(exitCode);
  }
}
