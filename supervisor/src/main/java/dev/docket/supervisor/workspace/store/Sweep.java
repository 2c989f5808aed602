package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What {@code docket gc} removes: old holds, and the blobs that no other hold names. It looks
 * nowhere but in the store.
 *
 * @param kept how many holds stay
 */
public record Sweep(List<Expired> expired, int kept, long blobs, long bytes) {
  /** A younger draft may still be being written. */
  private static final Duration DRAFT_LIFE = Duration.ofDays(1);

  /** A snapshot, or what a restore kept, that is old enough to go. */
  public record Expired(String id, String kind, String root, Instant lastWritten) {}

  /** Finds what is older than an age and not in use, and removes it if asked to. */
  @SuppressWarnings("try") // The lock is only held.
  public static Sweep of(Store store, Duration age, boolean apply) throws IOException {
    if (!Files.isDirectory(store.holds())) {
      return new Sweep(List.of(), 0, 0, 0);
    }
    Instant now = Instant.now();
    try (FileChannel lock = store.lock(Hold.LOCK)) {
      List<Expired> expired = new ArrayList<>();
      Set<String> needed = new HashSet<>();
      List<Path> holds =
          files(store.holds(), 1).stream()
              .filter(file -> file.toString().endsWith(Hold.SUFFIX))
              .toList();
      for (Path hold : holds) {
        Instant written = Files.getLastModifiedTime(hold).toInstant();
        if (written.isAfter(now.minus(age)) || Hold.isLocked(hold)) {
          needed.addAll(Files.readAllLines(hold, ISO_8859_1));
          continue;
        }
        Json header = Hold.header(hold);
        expired.add(
            new Expired(
                String.valueOf(hold.getFileName()).replace(Hold.SUFFIX, ""),
                header.get("kind").textOr("snapshot"),
                header.get("root").textOr("?"),
                written));
        if (apply) {
          Files.delete(hold);
        }
      }
      long blobs = 0;
      long bytes = 0;
      for (Path blob : files(store.objects(), 2)) {
        String name = String.valueOf(blob.getFileName());
        boolean draft = name.matches("\\.[0-9a-f]{1,16}");
        long written = blob.toFile().lastModified();
        if (draft
            ? written > 0 && written < now.minus(DRAFT_LIFE).toEpochMilli()
            : name.matches("[0-9a-f]{64}") && !needed.contains(name)) {
          blobs++;
          bytes += Files.size(blob);
          if (apply) {
            Files.delete(blob);
          }
        }
      }
      expired.sort(Comparator.comparing(Expired::lastWritten));
      return new Sweep(expired, holds.size() - expired.size(), blobs, bytes);
    }
  }

  /**
   * The entries so many levels down. A folder that cannot be listed is an error, not an empty one.
   */
  private static List<Path> files(Path folder, int depth) throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        for (Path entry : entries) {
          found.addAll(depth == 1 ? List.of(entry) : files(entry, depth - 1));
        }
      }
    }
    return found;
  }
}
