package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.workspace.scan.Names;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Tells other runs that this one is at work in a tree. Each run posts a locked notice and then
 * reads the others', so of two that overlap at least one sees the other, and it signs the other's
 * notice.
 */
public final class Presence implements Closeable {
  private static final String SUFFIX = ".run";

  private final Path notice;
  private final FileChannel channel;
  private final Set<String> met = new TreeSet<>();

  public Presence(DocketDirectory user, Path root) throws IOException {
    PrivateFiles.createDirectories(folder(user));
    Path draft = folder(user).resolve(Long.toHexString(ThreadLocalRandom.current().nextLong()));

    notice = draft.resolveSibling(draft.getFileName() + SUFFIX);
    channel = PrivateFiles.open(draft, StandardOpenOption.CREATE_NEW);
    channel.lock();
    Channels.newOutputStream(channel)
        .write(
            JsonText.compact(Json.object().put("root", Names.spell(root)))
                .concat("\n")
                .getBytes(UTF_8));
    Files.move(draft, notice, StandardCopyOption.ATOMIC_MOVE);
    for (Path other : sharing(user, root, notice)) {
      try {
        Files.writeString(other, notice.getFileName() + "\n", StandardOpenOption.APPEND);
        met.add(String.valueOf(other.getFileName()));
      } catch (NoSuchFileException e) {
        // That run has just ended.
      }
    }
  }

  private static Path folder(DocketDirectory user) {
    return user.root().resolve("watching");
  }

  /** Whether a run is at work in a tree now, or in one above or below it. */
  public static boolean anyIn(DocketDirectory user, Path root) throws IOException {
    return !sharing(user, root, root).isEmpty();
  }

  private static List<Path> sharing(DocketDirectory user, Path root, Path except)
      throws IOException {
    List<Path> live = new ArrayList<>();
    for (Path other : DocketDirectory.list(folder(user), SUFFIX)) {
      try {
        // Opening our own notice again would release its lock.
        if (other.equals(except)) {
          continue;
        }
        Path theirs = Names.path(Hold.header(other).get("root").textOr("/"));
        if (!Hold.isLocked(other)) {
          Files.deleteIfExists(other);
        } else if (theirs.startsWith(root) || root.startsWith(theirs)) {
          live.add(other);
        }
      } catch (NoSuchFileException e) {
        // That run has just ended.
      }
    }
    return live;
  }

  /** How many other runs have shared the tree so far. */
  public int overlaps() throws IOException {
    new String(Channels.newInputStream(channel.position(0)).readAllBytes(), UTF_8)
        .lines()
        .skip(1)
        .forEach(met::add);
    return met.size();
  }

  @Override
  public void close() {
    try (channel) {
      Files.deleteIfExists(notice);
    } catch (IOException e) {
      // The next run removes a notice that nobody has locked.
    }
  }
}
