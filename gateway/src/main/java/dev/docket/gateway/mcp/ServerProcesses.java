package dev.docket.gateway.mcp;

import java.io.IOException;

/** Starts and stops stdio servers. A mark names a server with all that it starts. */
public interface ServerProcesses {
  Process start(McpServerSpec.Local server, String mark) throws IOException;

  /** Gives the marked processes a moment to leave, and then ends them. It does not block. */
  void stop(String mark);
}
