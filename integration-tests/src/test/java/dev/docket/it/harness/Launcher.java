package dev.docket.it.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.receipt.DocketDirectory;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher script, which makes a class archive in the background on its first use. */
public final class Launcher {
  private Launcher() {}

  /** Waits until that work is over, and gives the archive. */
  @CanIgnoreReturnValue
  public static Path awaitClassArchive(Sandbox box) {
    Path cache = box.home.resolve(".docket/classes");
    Await.until(
        "the class archive",
        () ->
            DocketDirectory.list(cache, ".jsa").stream()
                .anyMatch(archive -> !Files.exists(Path.of(archive + ".making"))));
    return DocketDirectory.list(cache, ".jsa").get(0);
  }
}
