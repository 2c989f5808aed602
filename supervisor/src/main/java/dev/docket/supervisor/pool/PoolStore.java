package dev.docket.supervisor.pool;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one text for each pool, and has the clock that counts. It knows nothing of leases. */
interface PoolStore {
  /** Gives the text to keep, or null to leave things as they are. It may be asked twice. */
  @FunctionalInterface
  interface Change {
    @Nullable String apply(@Nullable String stored, Instant now) throws IOException;
  }

  /** Changes a pool's text durably, while no other process can. */
  void change(String name, Change change) throws IOException;

  List<String> names() throws IOException;

  /** Lets go of what it has open. It can still be used. */
  default void rest() {}
}
