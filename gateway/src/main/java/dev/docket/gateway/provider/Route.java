package dev.docket.gateway.provider;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the calls under one name go.
 *
 * @param vendor whose prices and habits apply: the upstream's own, if it is a known vendor's host
 * @param chosen whether the user named the upstream, rather than leaving the vendor's own
 */
public record Route(Provider provider, BaseUrl upstream, Provider vendor, boolean chosen) {
  private static final Pattern UNVERSIONED =
      Pattern.compile(
          "/(?:messages|chat|completions|responses|embeddings|models|projects)(?:[/?].*)?");
  private static final Pattern LOCATION = Pattern.compile("/locations/([a-z0-9-]+)/");

  public static Route to(Provider provider, BaseUrl upstream, boolean chosen) {
    return new Route(
        provider,
        upstream,
        requireNonNullElse(Provider.ofHost(upstream.origin().host()), provider),
        chosen);
  }

  public String name() {
    return provider.name();
  }

  /** The server for a request. Vertex has one for each location, which the path names. */
  public Origin origin(String target) {
    if (!chosen && provider.equals(Provider.VERTEX)) {
      Matcher location = LOCATION.matcher(target);
      if (location.find() && !location.group(1).equals("global")) {
        String place = location.group(1);
        return new Origin(
            true,
            place.contains("-")
                ? place + "-aiplatform.googleapis.com"
                : "aiplatform." + place + ".rep.googleapis.com",
            443);
      }
    }
    return upstream.origin();
  }

  /**
   * The upstream's path and query for the vendor's own. An upstream with a path stands where the
   * SDK's base URL would; one without gets the vendor's usual path.
   */
  public String target(String vendorTarget) {
    String target = vendorTarget;
    String base = upstream.path();
    if (!base.isEmpty()
        && target.startsWith(provider.sdkPath() + "/")
        && !provider.sdkPath().isEmpty()) {
      target = target.substring(provider.sdkPath().length());
    } else if (!target.startsWith("/v")
        && (base.isEmpty() || (provider.sdkPath().isEmpty() && !base.matches(".*/v\\d\\w*")))
        && UNVERSIONED.matcher(target).matches()) {
      target = provider.apiPath() + target;
    }
    String query = upstream.query();
    return base
        + target
        + (query == null || query.isEmpty() ? "" : (target.contains("?") ? "&" : "?") + query);
  }
}
