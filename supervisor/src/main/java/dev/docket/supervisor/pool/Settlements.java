package dev.docket.supervisor.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Final figures that a pool has not heard yet, as files beside the ledgers. They come from a run
 * that was recovered, or that ended while its store was away.
 */
public final class Settlements {
  private static final String FOLDER = "leases";
  private static final String SUFFIX = ".json";

  private final DocketDirectory directory;

  public Settlements(DocketDirectory directory) {
    this.directory = directory;
  }

  void add(LeaseEvent end) throws IOException {
    PrivateFiles.replace(
        directory.folder(FOLDER).resolve(end.holder() + SUFFIX),
        out -> out.write(JsonText.compact(end.data()).getBytes(UTF_8)));
  }

  public List<Path> pending() {
    return DocketDirectory.list(directory.root().resolve(FOLDER), SUFFIX);
  }

  /**
   * Tells a pool one of the pending figures, and says what was done.
   *
   * @param known an address with its password, used if it is that of the pool's store
   */
  public static String deliver(
      Path file, @Nullable StoreAddress known, Map<String, String> environment) throws IOException {
    LeaseEvent end = read(file);
    StoreAddress address =
        end.store().equals(Pools.LOCAL)
            ? null
            : known != null && known.toString().equals(end.store())
                ? known
                : new StoreAddress(end.store());
    try (Pools pools = new Pools(address, environment, new Secrets())) {
      deliver(file, end, pools);
    }
    return "The pool "
        + end.pool()
        + " has settled the run "
        + end.holder()
        + " at "
        + end.spent()
        + ".";
  }

  /** Delivers what is pending for one store, as far as that can be done. */
  void deliverTo(Pools pools) {
    for (Path file : pending()) {
      try {
        LeaseEvent end = read(file);
        if (end.store().equals(pools.address())) {
          deliver(file, end, pools);
        }
      } catch (IOException | BadInputException e) {
        // It stays for `docket recover`, which names the cause.
      }
    }
  }

  private static void deliver(Path file, LeaseEvent end, Pools pools) throws IOException {
    pools.end(end.pool(), end.holder(), end.spent());
    Files.deleteIfExists(file);
  }

  private static LeaseEvent read(Path file) throws IOException {
    try {
      return LeaseEvent.from(JsonReader.parse(Files.readAllBytes(file)));
    } catch (MalformedJsonException e) {
      throw new IOException("it is damaged: " + e.reason(), e);
    }
  }
}
