package dev.docket.supervisor.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.workspace.scan.Change;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Pools as files in the user's Docket directory, each replaced whole under a file lock. */
final class LocalStore implements PoolStore {
  private static final String FOLDER = "pools";
  private static final String SUFFIX = ".json";
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(2);

  private final DocketDirectory user;

  LocalStore(DocketDirectory user) {
    this.user = user;
  }

  @Override
  public void change(String name, Change change) throws IOException {
    Path file = user.folder(FOLDER).resolve(name + SUFFIX);
    // File locks are a process's, so its threads take turns as well.
    synchronized (LocalStore.class) {
      try (FileChannel lock =
          PrivateFiles.open(file.resolveSibling(name + ".lock"), StandardOpenOption.CREATE)) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (lock.tryLock() == null) {
          if (System.nanoTime() - deadline > 0) {
            throw new IOException("another process keeps " + file + " locked");
          }
          LockSupport.parkNanos(POLL.toNanos());
        }
        String stored = Files.notExists(file) ? null : new String(Files.readAllBytes(file), UTF_8);
        String changed = change.apply(stored, Instant.now());
        if (changed != null) {
          PrivateFiles.replace(file, out -> out.write(changed.getBytes(UTF_8)));
        }
      }
    }
  }

  @Override
  public List<String> names() {
    return DocketDirectory.list(user.root().resolve(FOLDER), SUFFIX).stream()
        .map(file -> file.getFileName().toString())
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .toList();
  }
}
