package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.mcp.rpc.Span;

/** What becomes of a client's message. */
public sealed interface Verdict {
  /** It has been recorded, and goes to the server once the ledger is written. */
  record Forward(Span message) implements Verdict {}

  /**
   * It goes no further.
   *
   * @param status for a transport that has statuses
   * @param answer the JSON-RPC message that the client gets instead
   */
  record Refuse(int status, String answer) implements Verdict {}
}
