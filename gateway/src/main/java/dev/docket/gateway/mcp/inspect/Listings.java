package dev.docket.gateway.mcp.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.mcp.rule.Pins;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares a server's lists of tools with their pins, and takes out the tools that are denied. */
final class Listings {
  private final String server;
  private final List<ToolRules> rules;
  private final Pins pins;
  private final Recorder recorder;
  private final Secrets secrets;
  private final boolean enforced;
  private final Set<Pins.Change> recorded = new HashSet<>();
  private @Nullable Set<String> changed;

  Listings(String server, List<ToolRules> rules, Pins pins, Recorder recorder, Secrets secrets) {
    this.server = server;
    this.rules = rules;
    this.pins = pins;
    this.recorder = recorder;
    this.secrets = secrets;
    this.enforced = rules.stream().anyMatch(ToolRules::pin);
  }

  boolean enforcesPins() {
    return enforced;
  }

  /** The array of tools that the client is to see instead; null if it may see this one. */
  @Nullable String filter(Span array) {
    List<Span> tools = array.items();
    Predicate<String> unpinned = compare(tools);
    StringJoiner kept = new StringJoiner(",", "[", "]");
    List<String> hidden = new ArrayList<>();
    for (Span tool : tools) {
      String name = tool.get("name").text();
      if ((enforced && unpinned.test(name))
          || rules.stream().anyMatch(each -> each.judge(server, name) != null)) {
        hidden.add(secrets.maskName(name));
      } else {
        kept.add(tool.toString());
      }
    }
    if (hidden.isEmpty()) {
      return null;
    }
    recorder.record(
        McpEvent.HIDDEN,
        Json.object()
            .put("count", hidden.size())
            .put("names", Json.strings(hidden.subList(0, Math.min(1000, hidden.size())))));
    return kept.toString();
  }

  /** Tells which of the listed tools do not stand as they were pinned. */
  private Predicate<String> compare(List<Span> tools) {
    changed = null;
    try {
      List<Pins.Change> changes = pins.compare(tools.stream().map(Pins.Definition::of).toList());
      changes.forEach(this::record);
      return changes.stream().map(Pins.Change::tool).collect(Collectors.toSet())::contains;
    } catch (IOException e) {
      recorder.disclose(
          "pins-unavailable",
          "The tools of "
              + server
              + " were not compared with their pins: "
              + BadInputException.cause(e)
              + ".");
      return name -> true;
    }
  }

  private void record(Pins.Change change) {
    if (recorded.add(change)) {
      recorder.record(
          McpEvent.CHANGED,
          Json.object()
              .put("name", secrets.maskName(change.tool()))
              .put("digest", Sha256.hex(change.seen().getBytes(UTF_8)))
              .put("pinned_digest", Sha256.hex(change.pinned().getBytes(UTF_8)))
              .put("refused", enforced));
      recorder.disclose(
          "tool-changed",
          "A tool of the MCP server "
              + server
              + " differs from its pin. Review it with `docket mcp trust`.");
    }
  }

  /**
   * Why its pin forbids a call, if it does. The file is read anew before refusing, so trust acts at
   * once.
   */
  ToolRules.@Nullable Denial judge(String tool) {
    if (!enforced || (changed != null && !changed.contains(fold(tool)))) {
      return null;
    }
    try {
      changed =
          pins.changes().stream().map(change -> fold(change.tool())).collect(Collectors.toSet());
      return changed.contains(fold(tool))
          ? new ToolRules.Denial(
              "tools.pin",
              "its definition has changed since it was pinned; the user can review it with `docket"
                  + " mcp trust "
                  + server
                  + "`")
          : null;
    } catch (IOException e) {
      return new ToolRules.Denial(
          "tools.pin", "its pin cannot be read: " + BadInputException.cause(e));
    }
  }

  private static String fold(String tool) {
    return tool.strip().toLowerCase(Locale.ROOT);
  }
}
