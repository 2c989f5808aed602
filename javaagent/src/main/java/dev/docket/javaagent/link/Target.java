package dev.docket.javaagent.link;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URL;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a request is addressed. Clients accept URLs that {@code URI} does not, so it is not used.
 *
 * @param host in lower case; an IPv6 address keeps its brackets
 * @param path as it is sent, without the query
 */
public record Target(boolean tls, String host, int port, String path) {
  private static final Pattern URL =
      Pattern.compile(
          "(?is)(?:http|ws)(s?)://(?:[^/?#]*@)?(\\[[^]]+]|[^/?#:]+)(?::(\\d{0,5}))?(/[^?#]*)?(?:[?#].*)?");

  /** Null if it is not an absolute HTTP or WebSocket URL. */
  public static @Nullable Target parse(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      return null;
    }
    String port = requireNonNullElse(parts.group(3), "");
    return of(
        !parts.group(1).isEmpty(),
        parts.group(2),
        port.isEmpty() ? -1 : Integer.parseInt(port),
        requireNonNullElse(parts.group(4), "/"));
  }

  /**
   * From the parts that a client holds.
   *
   * @param port negative for the scheme's own
   * @param resource the path, which may have a query or be a whole URL
   */
  public static Target of(boolean tls, String host, int port, String resource) {
    Target whole = resource.startsWith("/") ? null : parse(resource);
    int query = resource.indexOf('?');
    String name = host.toLowerCase(Locale.ROOT);
    return new Target(
        tls,
        name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name,
        port >= 0 ? port : tls ? 443 : 80,
        whole != null ? whole.path : query < 0 ? resource : resource.substring(0, query));
  }

  public String origin() {
    return (tls ? "https://" : "http://") + host + (port == (tls ? 443 : 80) ? "" : ":" + port);
  }

  /** Its origin, for asking a client which proxy it would use. */
  public URI uri() {
    return URI.create(origin() + "/");
  }
}
