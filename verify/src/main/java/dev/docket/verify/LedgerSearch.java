package dev.docket.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the ledger that a receipt came from. */
public final class LedgerSearch {
  /**
   * A larger ledger with the run's own name is not read twice: verifying checks its digest anyway.
   */
  private static final long SMALL_LEDGER = 32 << 20;

  /** A way to come by the ledger of a receipt, if it has one. */
  @FunctionalInterface
  public interface Finder {
    @Nullable Path find(Path receiptFile, Json receipt) throws IOException;
  }

  private LedgerSearch() {}

  /** The ledger that was named, or else the one that {@link #find} gives. */
  public static Finder unless(@Nullable Path named) {
    return named == null ? LedgerSearch::find : (receiptFile, receipt) -> named;
  }

  /**
   * Looks by digest in the receipt's own folder and in the nearest {@code runs/} above it. If no
   * file has the digest, one is chosen all the same, so that an edited ledger fails the receipt
   * instead of going unchecked: the one that begins as this run's, or else the last in {@code
   * runs/}.
   */
  public static @Nullable Path find(Path receiptFile, Json receipt) throws IOException {
    Path folder = requireNonNullElse(receiptFile.getParent(), Path.of(""));
    String session = receipt.get("session").get("id").textOr("");
    String name = session + DocketDirectory.LEDGER_SUFFIX;
    Json digest = receipt.get("ledger").get("file_sha256");
    // Where Docket itself put it; this spares listing a folder of thousands for each receipt.
    if (session.matches("\\w{1,64}") && folder.endsWith("receipts")) {
      Path usual = folder.resolveSibling("runs").resolve(name);
      if (Files.isRegularFile(usual)
          && Files.size(usual) < SMALL_LEDGER
          && digest.is(Sha256.hex(usual))) {
        return usual;
      }
    }
    List<Path> runs = nearestRuns(folder);
    List<Path> candidates =
        new ArrayList<>(DocketDirectory.list(folder, DocketDirectory.LEDGER_SUFFIX));
    candidates.addAll(runs);
    candidates.sort(Comparator.comparing(file -> !file.getFileName().toString().equals(name)));
    if (!candidates.isEmpty()
        && candidates.get(0).endsWith(session.matches("\\w+") ? name : "")
        && Files.size(candidates.get(0)) >= SMALL_LEDGER) {
      return candidates.get(0);
    }
    for (Path candidate : candidates) {
      if (Files.isReadable(candidate) && digest.is(Sha256.hex(candidate))) {
        return candidate;
      }
    }
    for (Path candidate : candidates) {
      if (candidate.getFileName().toString().equals(name) || startsSession(candidate, session)) {
        return candidate;
      }
    }
    return runs.isEmpty() ? null : runs.get(runs.size() - 1);
  }

  /** Goes up the path as it was given; a bare file name also stands in a folder beside runs/. */
  private static List<Path> nearestRuns(Path folder) {
    List<Path> roots = new ArrayList<>();
    for (Path up = folder; up != null; up = up.getParent()) {
      roots.add(up);
    }
    if (folder.toAbsolutePath().normalize().endsWith("receipts")) {
      roots.add(folder.resolve("..").normalize());
    }
    if (!folder.isAbsolute()) {
      roots.add(Path.of(""));
    }
    return roots.stream()
        .map(
            root ->
                DocketDirectory.list(
                    new DocketDirectory(root).runs(), DocketDirectory.LEDGER_SUFFIX))
        .filter(ledgers -> !ledgers.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static boolean startsSession(Path ledger, String session) throws IOException {
    if (!Files.isReadable(ledger)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(ledger)) {
      return new String(in.readNBytes(1 << 16), UTF_8)
          .contains("\"session_id\":\"" + session + "\"");
    }
  }
}
