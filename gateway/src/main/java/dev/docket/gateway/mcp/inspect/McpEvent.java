package dev.docket.gateway.mcp.inspect;

import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.JsonObject;

/** Something that passed between an MCP client and a server. */
record McpEvent(String type, JsonObject data) implements Event {
  static final String CALL = "tool.call";
  static final String RESULT = "tool.result";
  static final String DENIED = "tool.denied";
  static final String CHANGED = "x-docket.tool-changed";
  static final String HIDDEN = "x-docket.tools-hidden";
  static final String STEP = "x-docket.mcp-step";
  static final String REQUEST = "x-docket.mcp-request";
  static final String ANSWER = "x-docket.mcp-result";
  static final String REFUSED = "x-docket.mcp-refused";
}
