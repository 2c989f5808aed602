package dev.docket.supervisor.isolation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** How a sandbox's view of the files differs from the host's. */
final class Mounts {
  /** Each costs bubblewrap a pass over all before it, and it takes 9,000 arguments at most. */
  private static final int MOST = 2000;

  /** By real path, so a directory comes before what lies in it. */
  private final SortedMap<Path, View> views = new TreeMap<>();

  private enum View {
    READ_ONLY,
    HIDDEN,
    PRIVATE
  }

  /** Makes what a path leads to read-only, if there is such a thing. */
  void protect(Path path) throws IOException {
    if (Files.exists(path)) {
      views.putIfAbsent(path.toRealPath(), View.READ_ONLY);
    }
  }

  /** Leaves an empty directory, or a file that cannot be opened, in a path's place. */
  void hide(Path path) throws IOException {
    if (Files.isDirectory(path) || Files.isRegularFile(path)) {
      views.put(path.toRealPath(), View.HIDDEN);
    }
  }

  /** Gives the sandbox a directory of its own in the place of one. */
  void replace(Path directory) throws IOException {
    views.put(directory.toRealPath(), View.PRIVATE);
  }

  /**
   * The options for bubblewrap.
   *
   * @throws IOException if there are too many
   */
  List<String> options() throws IOException {
    SortedSet<Path> above = above();
    if (above.size() + views.size() > MOST) {
      throw new IOException(
          "cannot isolate a run: deny_write fits more than 2,000 separate files and folders; name"
              + " the folders that hold them");
    }
    List<String> options = new ArrayList<>();
    above.forEach(path -> options.addAll(List.of("--bind", path.toString(), path.toString())));
    List<String> last = new ArrayList<>();
    views.forEach(
        (path, view) -> {
          String name = path.toString();
          if (view == View.READ_ONLY) {
            options.addAll(List.of("--ro-bind", name, name));
          } else if (!Files.isDirectory(path)) {
            options.addAll(List.of("--ro-bind", "/dev/null", name));
          } else {
            options.addAll(List.of("--perms", "0700", "--tmpfs", name));
            last.addAll(view == View.HIDDEN ? List.of("--remount-ro", name) : List.of());
          }
        });
    options.addAll(last);
    return options;
  }

  /**
   * The directories that lead to the mounts. Renaming one would free a protected path for a
   * forgery, and a mount point cannot be renamed. The deepest come first, so that each is covered
   * by the next and a rename between them still stays within one mount.
   */
  private SortedSet<Path> above() {
    SortedSet<Path> above = new TreeSet<>(Comparator.reverseOrder());
    for (Path path : views.keySet()) {
      for (Path up = path.getParent(); up != null && up.getParent() != null; up = up.getParent()) {
        above.add(up);
      }
    }
    return above;
  }
}
