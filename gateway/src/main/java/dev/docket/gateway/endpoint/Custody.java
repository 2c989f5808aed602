package dev.docket.gateway.endpoint;

import dev.docket.gateway.key.HeldKeys;
import dev.docket.gateway.provider.Origin;
import dev.docket.gateway.upstream.Passage;
import dev.docket.ledger.event.Boundary;
import dev.docket.ledger.event.Disclosure;
import io.netty.handler.codec.http.HttpRequest;

/** What a run's boundary changes about a request on its way out. Use it on the gateway's thread. */
public final class Custody {
  private final Boundary boundary;
  private final HeldKeys keys;
  private boolean disclosed;

  public Custody(Boundary boundary, HeldKeys keys) {
    this.boundary = boundary;
    this.keys = keys;
  }

  /** Whether all that goes to a route's server must pass as a model call, whatever its path. */
  boolean guardsRoutes() {
    return boundary != Boundary.COOPERATIVE;
  }

  /**
   * Puts the real key on a request that may have it.
   *
   * @return the passage to take. A client that chose the proxy or the trust store could read the
   *     key, or leave its isolation, so then the user's own settings hold
   */
  Passage release(HttpRequest request, Origin origin, Passage wanted, Services services) {
    HeldKeys.Fit fit = keys.fit(request, origin);
    if (fit == HeldKeys.Fit.WITHHELD && !disclosed) {
      disclosed = true;
      services
          .journal()
          .append(
              new Disclosure(
                  "key-withheld",
                  "A request carried a stand-in to a server that is not that key's own upstream,"
                      + " first to "
                      + services.secrets().maskName(origin.toString())
                      + ", so the real key was not put on it. If it is the provider's, name it with"
                      + " --upstream."));
    }
    if (wanted.equals(Passage.NONE)
        || (fit != HeldKeys.Fit.REAL_KEY && boundary != Boundary.ISOLATED)) {
      return wanted;
    }
    Passage usual =
        wanted.exact()
            ? new Passage(services.upstreams().usualPassage(origin).fields(), true)
            : Passage.NONE;
    return usual.with("pins", wanted.get("pins"));
  }
}
