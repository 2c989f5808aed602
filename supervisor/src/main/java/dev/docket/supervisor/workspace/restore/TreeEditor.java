package dev.docket.supervisor.workspace.restore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Sha256;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.store.Store;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The only code that writes in a user's tree. Whatever it makes is made under a draft name and then
 * renamed. A kill leaves at most a draft, which the next attempt replaces; a path that is empty
 * between a file and a directory; or a read-only directory that is open to its owner.
 */
final class TreeEditor {
  private static final String MODE = "unix:mode";

  private final Path root;
  private final Store store;

  private interface Edit {
    void run() throws IOException;
  }

  TreeEditor(Path root, Store store) {
    this.root = root;
    this.store = store;
  }

  /** Why a path from a document may not be used; null if it may. */
  static @Nullable String unsafe(String path) {
    if (path.startsWith("/")) {
      return "the path is absolute";
    }
    List<String> names = List.of(path.split("/", -1));
    if (names.contains("..")) {
      return "the path leads out of the tree";
    }
    return names.contains("") || names.contains(".") || path.contains("\0")
        ? "the path is malformed"
        : null;
  }

  Path file(String path) {
    return root.resolve(Names.path(path));
  }

  /** The first component above a path that exists and is no directory; null if there is none. */
  @Nullable String obstacle(String path) throws IOException {
    if (!root.toRealPath().equals(root)) {
      return ".";
    }
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      Node above = Node.at(file(path.substring(0, slash)));
      if (above == null || !above.isDirectory()) {
        return above == null ? null : path.substring(0, slash);
      }
    }
    return null;
  }

  /** Removes what a step found. */
  void clear(Step step) throws IOException {
    Path file = file(step.path());
    expect(step.path(), step.found());
    inside(requireNonNull(file.getParent()), () -> Files.delete(file));
  }

  /** Puts what a step wants in place. */
  void place(Step step, Node wanted) throws IOException {
    Node found = step.clears() ? null : step.found();
    Path file = file(step.path());
    Path directory = requireNonNull(file.getParent());
    expect(step.path(), found);
    if (found != null && found.isDirectory()) {
      setMode(file, wanted.mode());
      return;
    }
    Files.createDirectories(directory);
    Path draft =
        directory.resolve(
            ".docket-restore-" + Sha256.hex(step.path().getBytes(UTF_8)).substring(0, 16));
    inside(
        directory,
        () -> {
          Files.deleteIfExists(draft);
          try {
            make(draft, wanted, found == null ? directory : file);
            expect(step.path(), found);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
          } finally {
            Files.deleteIfExists(draft);
          }
        });
  }

  private void make(Path draft, Node wanted, Path ownedLike) throws IOException {
    if (wanted.type() == Node.Type.SYMLINK) {
      String target = new String(store.read(wanted.sha256()), UTF_8);
      if (target.contains("\0")) {
        throw new IOException("its copy is not the target of a link");
      }
      Files.createSymbolicLink(draft, Names.path(target));
    } else if (wanted.isDirectory()) {
      Files.createDirectory(draft);
    } else {
      try (FileChannel out = PrivateFiles.open(draft, StandardOpenOption.CREATE_NEW)) {
        store.copy(wanted.sha256(), Channels.newOutputStream(out));
      }
    }
    try {
      for (String owner : List.of("unix:gid", "unix:uid")) {
        Files.setAttribute(
            draft,
            owner,
            Files.getAttribute(ownedLike, owner, LinkOption.NOFOLLOW_LINKS),
            LinkOption.NOFOLLOW_LINKS);
      }
    } catch (FileSystemException e) {
      // Only root can give a file away; anyone else's restored file is their own.
    }
    if (wanted.type() != Node.Type.SYMLINK) {
      setMode(draft, wanted.mode());
    }
  }

  /** Fails if the path has been touched since it was surveyed and its bytes were kept. */
  private void expect(String path, @Nullable Node surveyed) throws IOException {
    if (obstacle(path) != null) {
      throw new IOException("a directory above it is a symlink or a file");
    }
    Node now = Node.at(file(path));
    boolean same =
        (now == null || surveyed == null)
            ? Node.same(now, surveyed)
            : now.type() == surveyed.type()
                && (!now.hasContent() || isUntouched(file(path), now, surveyed));
    if (!same) {
      throw new IOException("it changed while the restore was under way");
    }
  }

  /** Replacing another hard link to a file disturbs its stamp too, so then the content decides. */
  private static boolean isUntouched(Path file, Node now, Node surveyed) throws IOException {
    return (now.stamp().equals(surveyed.stamp()) && now.size() == surveyed.size())
        || Node.same(now.read(file, () -> {}), surveyed);
  }

  /** Edits a directory's entries, even if it is read-only. */
  private static void inside(Path directory, Edit edit) throws IOException {
    if (Files.isWritable(directory)) {
      edit.run();
      return;
    }
    int mode = (Integer) Files.getAttribute(directory, MODE) & 01777;
    setMode(directory, mode | 0700);
    try {
      edit.run();
    } finally {
      setMode(directory, mode);
    }
  }

  private static void setMode(Path path, int mode) throws IOException {
    int inherited = (Integer) Files.getAttribute(path, MODE) & Node.SET_GROUP_ID;
    Files.setAttribute(path, MODE, (mode & ~Node.SET_ID) | inherited);
  }
}
