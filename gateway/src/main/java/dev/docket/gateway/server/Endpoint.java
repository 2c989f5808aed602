package dev.docket.gateway.server;

/** Serves the requests under one first path segment. It is called on the gateway's thread. */
@FunctionalInterface
public interface Endpoint {
  /**
   * Serves a request, now or later.
   *
   * @param target the path and query after the token and the endpoint's own segment, as they came
   */
  void serve(Exchange exchange, String target);
}
