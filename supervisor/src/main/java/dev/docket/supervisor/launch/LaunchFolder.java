package dev.docket.supervisor.launch;

import dev.docket.ledger.chain.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The private temporary directory for an adapter's files, which is made only if one is written. */
public final class LaunchFolder implements Adapter.Folder, AutoCloseable {
  private @Nullable Path path;

  @Override
  public Path get() throws IOException {
    if (path == null) {
      path = Files.createTempDirectory("docket-launch-");
    }
    return path;
  }

  @Override
  public void close() throws IOException {
    if (path != null && Files.exists(path)) {
      PrivateFiles.deleteTree(path);
    }
  }
}
