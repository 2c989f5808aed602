package dev.docket.gateway.upstream;

/** How an exchange with an upstream went wrong. */
public record Failure(Kind kind, String message) {
  /** What the upstream can have seen, and so what it can have billed. */
  public enum Kind {
    /** The request never left. */
    UNREACHABLE,
    /** The connection broke after the request was sent. */
    RESET,
    /** The upstream fell silent after the request was sent. */
    STALLED
  }
}
