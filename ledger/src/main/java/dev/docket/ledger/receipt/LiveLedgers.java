package dev.docket.ledger.receipt;

import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a ledger that another process is writing. A run may rotate between the listing of a folder
 * and the look at a ledger's lock, but it begins its next ledger before it lets go of the last. So
 * the folder is listed until it has nothing new.
 */
public final class LiveLedgers {
  private LiveLedgers() {}

  /**
   * The one most lately written, if there is any.
   *
   * @param wanted is asked with the data of a ledger's first event
   */
  public static @Nullable Path find(Path folder, Predicate<Json> wanted) {
    Set<Path> settled = new HashSet<>();
    List<Path> last = List.of();
    for (List<Path> open = unsettled(folder, settled);
        !open.equals(last);
        open = unsettled(folder, settled)) {
      List<Path> newestFirst = new ArrayList<>(DocketDirectory.byAge(open));
      Collections.reverse(newestFirst);
      for (Path ledger : newestFirst) {
        try {
          if (Files.size(ledger) > 0) {
            if (LedgerFile.isLive(ledger)
                && wanted.test(LedgerReader.firstEvent(ledger).get("data"))) {
              return ledger;
            }
            settled.add(ledger);
          }
        } catch (IOException | MalformedJsonException e) {
          // It has only just begun, or is no ledger.
        }
      }
      last = open;
    }
    return null;
  }

  private static List<Path> unsettled(Path folder, Set<Path> settled) {
    return DocketDirectory.list(folder, DocketDirectory.LEDGER_SUFFIX).stream()
        .filter(ledger -> !settled.contains(ledger))
        .toList();
  }
}
