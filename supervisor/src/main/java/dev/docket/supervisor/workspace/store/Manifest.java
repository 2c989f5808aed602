package dev.docket.supervisor.workspace.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.supervisor.workspace.scan.Node;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a snapshot found, as JSON lines: a header, and then one line for each path.
 *
 * @param notCovered why a path has no copy
 */
public record Manifest(Json header, Map<String, Node> nodes, Map<String, String> notCovered) {
  public static final String FORMAT = "docket/snapshot/v1";
  public static final String FOLDER = "snapshots";

  public static String fileName(String hold) {
    return hold + ".manifest";
  }

  byte[] toBytes(Labels labels) throws IOException {
    Canonical text = new Canonical().value(header).raw("\n");
    SortedSet<String> paths = new TreeSet<>(nodes.keySet());
    paths.addAll(notCovered.keySet());
    for (String path : paths) {
      Node node = nodes.get(path);
      text.value(
              labels
                  .of(path)
                  .putAll(node == null ? Json.ABSENT : node.toJson())
                  .putIfPresent("not_covered", notCovered.get(path)))
          .raw("\n");
    }
    return Arrays.copyOf(text.bytes(), text.length());
  }

  public static Manifest parse(byte[] bytes, Store store) throws IOException {
    Iterator<Json> lines = new String(bytes, UTF_8).lines().map(JsonReader::parse).iterator();
    Manifest manifest =
        new Manifest(
            lines.hasNext() ? lines.next() : Json.ABSENT, new HashMap<>(), new TreeMap<>());
    if (!manifest.header.get("format").is(FORMAT)) {
      throw new MalformedJsonException("the manifest is not in the format " + FORMAT);
    }
    while (lines.hasNext()) {
      Json line = lines.next();
      String path = Labels.pathOf(line, store);
      if (line.get("kind").exists()) {
        manifest.nodes.put(path, requireNonNull(Node.from(line)));
      }
      if (line.get("not_covered") instanceof Json.Text reason) {
        manifest.notCovered.put(path, reason.value());
      }
    }
    return manifest;
  }
}
