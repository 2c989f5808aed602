package dev.docket.it.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.receipt.DocketDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The launcher script, which makes a class archive in the background on its first use. */
public final class Launcher {
  public static final String NO_ARCHIVE = "DOCKET_NO_CLASS_ARCHIVE";

  private Launcher() {}

  /** Waits until that work is over, and gives the archive. */
  @CanIgnoreReturnValue
  public static Path awaitClassArchive(Sandbox box) {
    return awaitClassArchives(box, 1).get(0);
  }

  @CanIgnoreReturnValue
  public static List<Path> awaitClassArchives(Sandbox box, int count) {
    Path cache = box.home.resolve(".docket/classes");
    Await.until(
        "the class archive",
        () ->
            DocketDirectory.list(cache, ".jsa").stream()
                    .filter(archive -> !Files.exists(Path.of(archive + ".making")))
                    .count()
                == count);
    return DocketDirectory.list(cache, ".jsa");
  }
}
