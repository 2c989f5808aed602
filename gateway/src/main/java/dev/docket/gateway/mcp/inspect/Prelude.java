package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.mcp.rpc.LineReader;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.mcp.rule.Pins;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.json.MalformedJsonException;
import java.io.IOException;
import java.util.List;

/**
 * Tells the lines that an inspector would neither change nor record. A wrapper passes those without
 * a run, so a client that only looks at a server leaves none.
 */
public record Prelude(String server, ToolRules rules, Pins pins) {
  public boolean passesFromClient(byte[] line) {
    try {
      Span message = Span.strict(line);
      String method = Rpc.method(message);
      return Rpc.ambiguity(message) == null
          && !LineReader.hasInnerBreak(line)
          && !method.equals(Rpc.CALL)
          && !Inspector.RECORDED.contains(method);
    } catch (MalformedJsonException e) {
      return LineReader.isBlank(line);
    }
  }

  /** Pins the tools of a list, as an inspector would. */
  public boolean passesFromServer(byte[] line) {
    try {
      Span message = rules.pin() ? Span.strict(line) : Span.lenient(line);
      List<Pins.Definition> tools =
          message.get("result").get("tools").items().stream().map(Pins.Definition::of).toList();
      return !message.isArray()
          && !Inspector.RECORDED_FROM_SERVER.contains(Rpc.method(message))
          && tools.stream().allMatch(tool -> rules.judge(server, tool.tool()) == null)
          && (tools.isEmpty() || pins.compare(tools).isEmpty());
    } catch (MalformedJsonException | IOException e) {
      return false;
    }
  }
}
