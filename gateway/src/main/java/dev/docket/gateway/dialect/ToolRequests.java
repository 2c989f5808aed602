package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.Sha256;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tool calls that a model asks for, each reduced to its name and a digest of its arguments. */
final class ToolRequests {
  private static final int MOST = 256;

  private final Map<String, Pending> byKey = new LinkedHashMap<>();

  private static final class Pending {
    final MessageDigest arguments = Sha256.newDigest();
    @Nullable String name;
  }

  /**
   * Adds to the call with this key, and gives the number of characters added.
   *
   * @param arguments a piece of their text, or all of them as a value
   */
  int add(String key, @Nullable String name, Json arguments) {
    String text =
        arguments.isNothing()
            ? ""
            : arguments instanceof Json.Text piece ? piece.value() : JsonText.compact(arguments);
    Pending call =
        byKey.size() < MOST ? byKey.computeIfAbsent(key, first -> new Pending()) : byKey.get(key);
    if (call != null) {
      call.name = call.name == null || call.name.isEmpty() ? name : call.name;
      call.arguments.update(text.getBytes(UTF_8));
    }
    return text.length();
  }

  boolean has(String key) {
    return byKey.containsKey(key);
  }

  /** A key that no call has yet. */
  String nextKey() {
    return "#" + byKey.size();
  }

  List<Reading.ToolRequest> finish() {
    List<Reading.ToolRequest> requests = new ArrayList<>();
    byKey
        .values()
        .forEach(
            call ->
                requests.add(
                    new Reading.ToolRequest(
                        requireNonNullElse(call.name, "unknown"),
                        Sha256.spell(call.arguments.digest()))));
    return requests;
  }
}
