package dev.docket.supervisor.workspace.store;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import dev.docket.supervisor.workspace.scan.Names;
import dev.docket.supervisor.workspace.scan.Node;
import dev.docket.supervisor.workspace.scan.Tree;
import dev.docket.supervisor.workspace.scan.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a tree's contents in the store.
 *
 * @param sha256 of the manifest, which is itself a blob
 * @param bytesStored those that the store did not have
 */
public record Snapshot(Hold hold, Manifest manifest, String sha256, long bytesStored) {
  public static final long LARGEST_FILE = 8 << 20;
  public static final String OUTSIDE = "it lies outside the working directory";

  private static final Pattern GIT_STORE =
      Pattern.compile("(?is)(.*/)?\\.git(/(?!config$|hooks(/|$)).*)?");

  /** What a snapshot is taken of, and within what. */
  public record Request(
      Path root, String cwd, Tree tree, long budget, OwnKeys keys, Secrets secrets) {}

  /**
   * Takes a snapshot.
   *
   * @throws BadInputException if the new bytes do not fit the budget; none is then stored
   */
  public static Snapshot take(Store store, Request request) throws IOException {
    Tree tree = request.tree;
    Map<String, String> notCovered = new ConcurrentSkipListMap<>();
    tree.gaps().forEach((path, reason) -> notCovered.put(path, "it could not be read: " + reason));
    List<String> files = new ArrayList<>();
    Map<String, Long> sizes = new HashMap<>();
    tree.nodes()
        .forEach(
            (path, node) -> {
              String reason = declines(path, node);
              if (reason != null) {
                notCovered.put(path, reason);
              } else if (!node.sha256().isEmpty()) {
                files.add(path);
                sizes.put(node.sha256(), node.size());
              }
            });
    Hold hold = new Hold(store, "snapshot", request.root);
    try (Workers workers = new Workers()) {
      hold.add(sizes.keySet());
      long fresh = 0;
      for (Map.Entry<String, Long> blob : sizes.entrySet()) {
        fresh += store.lists(blob.getKey()) ? 0 : blob.getValue();
      }
      if (fresh > request.budget) {
        throw new BadInputException(
            String.format(
                Locale.ROOT,
                "the snapshot needs %,d new bytes, over its budget of %,d; pass"
                    + " --snapshot-max-bytes %d, or narrow the tree with watch or ignore under"
                    + " [files] in a policy",
                fresh,
                request.budget,
                fresh));
      }
      workers
          .each(
              files,
              done -> String.format(Locale.ROOT, "copying files: %,d of %,d", done, files.size()),
              path -> {
                String reason = copy(store, request, path);
                if (reason != null) {
                  notCovered.put(path, reason);
                }
              })
          .forEach(path -> notCovered.put(path, "copying it did not finish"));
      Manifest manifest =
          new Manifest(
              Json.object()
                  .put("format", Manifest.FORMAT)
                  .put("cwd", request.cwd)
                  .put("watches_outside", notCovered.containsValue(OUTSIDE)),
              tree.nodes(),
              notCovered);
      return new Snapshot(
          hold, manifest, hold.keep(manifest.toBytes(new Labels(request.secrets, hold))), fresh);
    } catch (IOException | RuntimeException e) {
      hold.abandon();
      throw e;
    }
  }

  /** The first so many paths that are not covered, with their reasons, as documents list them. */
  public static Json describe(Map<String, String> reasons, Secrets secrets, int most) {
    return Json.array(
        reasons.entrySet().stream().sorted(Map.Entry.comparingByKey()).limit(most).toList(),
        gap -> Json.object().put("path", secrets.mask(gap.getKey())).put("reason", gap.getValue()));
  }

  /** Why no restore touches a path, whatever stands there; null if one may. */
  public static @Nullable String offLimits(String path) {
    return path.toLowerCase(Locale.ROOT).contains(".git") && GIT_STORE.matcher(path).matches()
        ? "it is part of git's own store"
        : null;
  }

  private static @Nullable String declines(String path, Node node) {
    if (Names.isOutside(path)) {
      return OUTSIDE;
    } else if (node.type() == Node.Type.SPECIAL) {
      return "it is a pipe, socket or device";
    } else if ((node.mode() & Node.SET_ID) != 0) {
      return "it has a setuid or setgid bit";
    } else if (node.size() > LARGEST_FILE) {
      return node.size() + " bytes is over the per-file snapshot ceiling of " + LARGEST_FILE;
    }
    return offLimits(path);
  }

  /** Copies one file, or says why not. A store that cannot be written fails the whole snapshot. */
  private static @Nullable String copy(Store store, Request request, String path) {
    Node node = requireNonNull(request.tree.nodes().get(path));
    Path file = request.root.resolve(Names.path(path));
    byte[] content;
    try (InputStream in = Channels.newInputStream(node.open(file))) {
      if (request.keys.include(file, node)) {
        return "it is a signing or sealing key, which Docket never copies";
      }
      content = in.readNBytes((int) node.size());
    } catch (IOException e) {
      return "it could not be read: " + BadInputException.cause(e);
    }
    try {
      return store.put(node.sha256(), new ByteArrayInputStream(content), false)
          ? null
          : "it changed while it was being copied";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
