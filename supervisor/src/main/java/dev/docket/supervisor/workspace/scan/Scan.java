package dev.docket.supervisor.workspace.scan;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Takes one reading: it lists the tree, and then hashes only what an earlier reading cannot vouch
 * for.
 */
public final class Scan {
  private static final String STALLED = "reading it did not finish";

  /** How many times the limits a tree may grow to during a run. */
  private static final int GROWTH = 4;

  private final Scope scope;
  private final Tree known;
  private final long mostPaths;
  private final boolean first;
  private final Workers workers;
  private final long startedAt = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
  private final Map<String, Node> nodes;
  private final Map<String, String> gaps = new ConcurrentHashMap<>();
  private final Queue<Found> unread = new ConcurrentLinkedQueue<>();
  private final AtomicLong paths = new AtomicLong();
  private final LongAdder bytes = new LongAdder();
  private final LongAdder filesRead = new LongAdder();

  /** A path that was met; shunned if it is, or lies in, a directory that is left out by default. */
  private record Found(String path, Path file, Node node, boolean shunned) {}

  /** The most that a tree may hold when a run starts. */
  public record Limits(long paths, long bytes) {}

  private Scan(Scope scope, Tree known, long mostPaths, boolean first, Workers workers) {
    this.scope = scope;
    this.known = known;
    this.mostPaths = mostPaths;
    this.first = first;
    this.workers = workers;
    this.nodes = new ConcurrentHashMap<>(known.nodes().size());
  }

  /** The reading before a run. A tree past its limits is noticed before any file is read. */
  public static Tree before(Scope scope, Tree known, Limits limits) throws TreeTooLargeException {
    try (Workers workers = new Workers()) {
      Scan scan = new Scan(scope, known, limits.paths(), true, workers);
      scan.list();
      scope.freeze();
      if (scan.overflowed()) {
        throw scan.tooLarge(
            Printable.count(limits.paths(), "path") + " (files.max_paths)", node -> 1);
      } else if (scan.bytes.sum() > limits.bytes()) {
        throw scan.tooLarge(
            Printable.count(limits.bytes(), "byte") + " (files.max_bytes)", Node::size);
      }
      return scan.hash(limits.bytes());
    }
  }

  /** The reading after a run. However the tree has grown, each path that it had is looked at. */
  public static Tree after(Scope scope, Tree before, Limits limits) {
    try (Workers workers = new Workers()) {
      Scan scan = new Scan(scope, before, grown(limits.paths()), false, workers);
      scan.list();
      return scan.hash(grown(limits.bytes()));
    }
  }

  private static long grown(long limit) {
    return Math.min(limit, Long.MAX_VALUE / GROWTH) * GROWTH;
  }

  private void list() {
    Queue<Found> pending = new ConcurrentLinkedQueue<>();
    try {
      Node top = Node.at(scope.root());
      if (top != null && top.isDirectory()) {
        pending.add(new Found("", scope.root(), top, false));
      }
    } catch (IOException e) {
      gaps.put(".", BadInputException.cause(e));
    }
    scope.outside.forEach(
        path -> meet(path, scope.root().resolve(Names.path(path)).normalize(), false, pending));
    while (!pending.isEmpty()) {
      List<Found> level = List.copyOf(pending);
      pending.clear();
      workers
          .each(
              level,
              done -> "listing files: " + Printable.count(paths.get(), "path"),
              directory -> enter(directory, pending))
          .forEach(directory -> gap(directory, STALLED));
    }
  }

  private void enter(Found directory, Queue<Found> pending) {
    if (first && overflowed()) {
      return;
    }
    if (!directory.shunned) {
      scope.enter(directory.file);
    }
    String prefix = directory.path.isEmpty() ? "" : directory.path.concat("/");
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory.file)) {
      for (Path file : entries) {
        if (first && overflowed()) {
          return;
        }
        meet(
            prefix.concat(Names.spell(requireNonNull(file.getFileName()))),
            file,
            directory.shunned,
            pending);
        workers.beat();
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      nodes.remove(directory.path);
    } catch (IOException e) {
      gap(directory, BadInputException.cause(e));
    } catch (DirectoryIteratorException e) {
      gap(directory, BadInputException.cause(requireNonNull(e.getCause())));
    }
  }

  private void meet(String path, Path file, boolean inShunned, Queue<Found> pending) {
    Node node;
    try {
      node = scope.isOwn(file) ? null : Node.at(file);
    } catch (IOException e) {
      if (scope.records(path, inShunned)) {
        gaps.put(path, BadInputException.cause(e));
      }
      return;
    }
    if (node == null) {
      return;
    }
    boolean shunned = inShunned || scope.isShunned(path, file, node.isDirectory());
    if (node.isDirectory() && scope.descends(path, shunned)) {
      pending.add(new Found(path, file, node, shunned));
    }
    if (scope.records(path, shunned)
        && (paths.incrementAndGet() <= mostPaths || known.nodes().containsKey(path))) {
      bytes.add(node.size());
      Node valid = known.stillValid(path, node);
      nodes.put(path, valid == null ? node : valid);
      if (valid == null && node.hasContent()) {
        unread.add(new Found(path, file, node, shunned));
      }
    }
  }

  private Tree hash(long mostBytes) {
    AtomicLong allowance = new AtomicLong(mostBytes);
    List<Found> files = List.copyOf(unread);
    workers
        .each(
            files,
            done -> String.format(Locale.ROOT, "reading files: %,d of %,d", done, files.size()),
            found -> read(found, allowance))
        .forEach(found -> gap(found, STALLED));
    return tree();
  }

  private void read(Found found, AtomicLong allowance) {
    long size = found.node.size();
    if (allowance.getAndUpdate(left -> left < size ? left : left - size) < size) {
      gap(found, "the tree grew too large to read it");
      return;
    }
    try {
      nodes.put(found.path, found.node.read(found.file, workers::beat));
      filesRead.add(found.node.type() == Node.Type.FILE ? 1 : 0);
    } catch (NoSuchFileException e) {
      nodes.remove(found.path);
    } catch (IOException e) {
      gap(found, BadInputException.cause(e));
    }
  }

  private void gap(Found found, String reason) {
    gaps.put(found.path.isEmpty() ? "." : found.path, reason);
  }

  private boolean overflowed() {
    return paths.get() > mostPaths;
  }

  private Tree tree() {
    return new Tree(nodes, gaps, startedAt, overflowed(), filesRead.sum());
  }

  private TreeTooLargeException tooLarge(String limit, ToLongFunction<Node> weight) {
    Map<String, Long> tops = new HashMap<>();
    nodes.forEach(
        (path, node) -> tops.merge(path.split("/", 2)[0], weight.applyAsLong(node), Long::sum));
    return new TreeTooLargeException(
        "it holds more than "
            + limit
            + ", most of all in "
            + tops.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(", ")));
  }
}
