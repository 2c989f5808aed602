package dev.docket.ledger.receipt;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.CapExceeded;
import dev.docket.ledger.event.CapWarning;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.event.ModelError;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Counts of what happened in a run: events by type, tools, files, and what was disclosed. */
final class Activity {
  private static final int TOP_PATHS = 25;

  private final Tally types = new Tally();
  private final Tally providers = new Tally();
  private final Tally provenances = new Tally();
  private final Tally requestedTools = new Tally();
  private final Tally changes = new Tally();
  private final SortedSet<String> toolNames = new TreeSet<>(JsonObject.CODE_POINT_ORDER);
  private final List<String> paths = new ArrayList<>();
  private final Map<Disclosure, JsonObject> disclosures = new LinkedHashMap<>();
  private long toolFailures;
  private long writeViolations;

  private static final class Tally {
    private final Map<String, long[]> counts = new HashMap<>();

    void add(String name) {
      counts.computeIfAbsent(name, key -> new long[1])[0]++;
    }

    long of(String name) {
      return counts.getOrDefault(name, new long[1])[0];
    }

    JsonObject toJson() {
      JsonObject json = Json.object();
      counts.keySet().stream()
          .sorted(JsonObject.CODE_POINT_ORDER)
          .forEach(name -> json.put(name, of(name)));
      return json;
    }
  }

  void add(Entry event) {
    Json data = event.data();
    types.add(event.type());
    switch (event.type()) {
      case ModelResponse.TYPE -> {
        providers.add(data.get("provider").textOr("unknown"));
        data.get("tool_requests")
            .items()
            .forEach(tool -> requestedTools.add(tool.get("name").textOr("unknown")));
      }
      case "tool.call" -> {
        provenances.add(data.get("provenance").textOr("agent"));
        if (data.get("name") instanceof Json.Text name) {
          toolNames.add(name.value());
        }
      }
      case "tool.result" -> toolFailures += data.get("ok").equals(Json.FALSE) ? 1 : 0;
      case "fs.change" -> {
        changes.add(data.get("change").textOr(""));
        if (paths.size() < TOP_PATHS) {
          paths.add(data.get("path").textOr(""));
        }
      }
      case "policy.violation" -> writeViolations += data.get("rule").is("files.deny_write") ? 1 : 0;
      case Disclosure.TYPE -> {
        JsonObject group =
            disclosures.computeIfAbsent(
                new Disclosure(data.get("kind").textOr(""), data.get("message").textOr("")),
                first -> first.data().put("first_seq", event.seq()));
        group.put("count", group.get("count").longOr(0) + 1);
      }
      default -> {}
    }
  }

  long disclosed(String kind) {
    return disclosures.values().stream()
        .filter(group -> group.get("kind").is(kind))
        .mapToLong(group -> group.get("count").longOr(0))
        .sum();
  }

  void describe(JsonObject receipt) {
    receipt
        .put(
            "caps",
            Json.object()
                .put("exceeded", types.of(CapExceeded.TYPE))
                .put("warnings", types.of(CapWarning.TYPE)))
        .put("disclosures", Json.array(disclosures.values(), group -> group))
        .put("event_counts", types.toJson())
        .put(
            "files",
            Json.object()
                .put("added", changes.of("added"))
                .put("changed", types.of("fs.change"))
                .put("modified", changes.of("modified"))
                .put("removed", changes.of("removed"))
                .put("top_paths", Json.strings(paths))
                .put("violations", writeViolations))
        .put(
            "model_calls",
            Json.object()
                .put("by_provider", providers.toJson())
                .put("count", types.of(ModelResponse.TYPE))
                .put("denied", types.of(ModelDenied.TYPE))
                .put("errors", types.of(ModelError.TYPE)))
        .put(
            "network",
            Json.object()
                .put("tunnels_allowed", types.of("net.allowed"))
                .put("tunnels_denied", types.of("net.denied")))
        .put(
            "tools",
            Json.object()
                .put("by_provenance", provenances.toJson())
                .put("calls", types.of("tool.call"))
                .put("denied", types.of("tool.denied"))
                .put("failures", toolFailures)
                .put("names", Json.strings(toolNames))
                .put("requested_by_models", requestedTools.toJson()));
  }
}
