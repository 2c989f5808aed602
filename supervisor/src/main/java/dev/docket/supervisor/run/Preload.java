package dev.docket.supervisor.run;

import dev.docket.gateway.net.Loop;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import java.util.concurrent.Semaphore;

/**
 * Sets up the libraries that every run needs on a second core, while the first parses the command
 * line and the policy. It leaves nothing behind but initialised classes.
 */
public final class Preload {
  private static final Semaphore IDLE = new Semaphore(1);

  private Preload() {}

  public static void start() {
    Thread thread = new Thread(Preload::touchLibraries, "docket-preload");
    thread.setDaemon(true);
    IDLE.acquireUninterruptibly();
    thread.start();
  }

  /** Two threads that initialise Netty's classes in different orders could wait for each other. */
  static void await() {
    IDLE.acquireUninterruptibly();
    IDLE.release();
  }

  private static void touchLibraries() {
    try {
      new Loop().close();
    } finally {
      IDLE.release();
    }
    Json json = JsonReader.parse("{\"a\":[1]}");
    Canonical.digest(json);
    Segment.randomHex(1);
    JsonText.pretty(json);
  }
}
