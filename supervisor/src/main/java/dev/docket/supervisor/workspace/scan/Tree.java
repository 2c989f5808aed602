package dev.docket.supervisor.workspace.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One reading of the watched paths.
 *
 * @param gaps why a path could not be read. Nothing is known of what lies in such a directory
 * @param startedAt in nanoseconds of the wall clock
 * @param overflowed whether new paths were passed over for their number
 * @param filesRead how many files no earlier reading could vouch for
 */
public record Tree(
    Map<String, Node> nodes,
    Map<String, String> gaps,
    long startedAt,
    boolean overflowed,
    long filesRead) {
  public static final Tree EMPTY = new Tree(Map.of(), Map.of(), 0, false, 0);

  private static final long SECOND = 1_000_000_000;

  /**
   * This reading of a path, if it still holds for the node now there. A file that had changed just
   * before the reading can change again within one tick of the file system's clock, so it is not
   * trusted.
   */
  @Nullable Node stillValid(String path, Node now) {
    Node known = nodes.get(path);
    long changed = now.stamp().changed();
    long tick = changed % SECOND == 0 ? 2 * SECOND : SECOND / 10;
    return known != null
            && !known.sha256().isEmpty()
            && known.stamp().isSame(now.stamp())
            && known.type() == now.type()
            && known.size() == now.size()
            && known.mode() == now.mode()
            && changed + tick < startedAt
        ? known
        : null;
  }

  public List<String> paths() {
    return nodes.keySet().stream().sorted(JsonObject.CODE_POINT_ORDER).toList();
  }

  public long files() {
    return nodes.values().stream().filter(node -> !node.isDirectory()).count();
  }

  public long bytes() {
    return nodes.values().stream().mapToLong(Node::size).sum();
  }

  /** The format's {@code tree_sha256}. */
  public String digest() {
    MessageDigest digest = Sha256.newDigest();
    for (String path : paths()) {
      String sha256 = requireNonNull(nodes.get(path)).sha256();
      if (!sha256.isEmpty()) {
        digest.update(path.getBytes(UTF_8));
        digest.update((byte) 0);
        digest.update(sha256.getBytes(US_ASCII));
        digest.update((byte) '\n');
      }
    }
    return Sha256.spell(digest.digest());
  }

  /**
   * How a later reading differs, in path order. A path that one of them could not see is left out.
   */
  public List<Change> changesTo(Tree later) {
    List<Change> changes = new ArrayList<>();
    nodes.forEach(
        (path, before) -> {
          Node after = later.nodes.get(path);
          if (after == null ? !later.hides(path) : !Node.same(before, after)) {
            changes.add(new Change(path, before, after));
          }
        });
    later.nodes.forEach(
        (path, after) -> {
          if (!nodes.containsKey(path) && !hides(path)) {
            changes.add(new Change(path, null, after));
          }
        });
    changes.sort(Comparator.comparing(Change::path, JsonObject.CODE_POINT_ORDER));
    return changes;
  }

  private boolean hides(String path) {
    for (String up = path; !up.isEmpty(); up = Names.parent(up)) {
      Node node = nodes.get(up);
      if (gaps.containsKey(up) && (node == null || node.isDirectory())) {
        return true;
      }
    }
    return gaps.containsKey(".");
  }
}
