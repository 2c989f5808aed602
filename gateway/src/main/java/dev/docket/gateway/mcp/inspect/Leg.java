package dev.docket.gateway.mcp.inspect;

import java.util.LinkedHashSet;
import java.util.Set;

/** One way by which requests went to a server: a pipe, or one HTTP exchange. */
public final class Leg {
  final String session;
  final Set<Outstanding.Request> requests = new LinkedHashSet<>();
  boolean detached;

  /**
   * Makes a leg.
   *
   * @param session names the space in which its ids mean something
   */
  public Leg(String session) {
    this.session = session;
  }

  public String session() {
    return session;
  }
}
