package dev.docket.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.provider.Origin;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a request's token, and picks its endpoint by the first segment after that. */
public final class Router {
  /** Carries the token for clients that should not have it in their URLs. */
  public static final String TOKEN_HEADER = "x-docket-token";

  /** Names the server that a request was addressed to; its whole path is then that server's. */
  public static final String VIA_HEADER = "x-docket-via";

  /** The user name that goes with the token in a proxy's URL. */
  public static final String PROXY_USER = "docket";

  private static final Pattern PLAIN_URL = Pattern.compile("http://([^/]+):(\\d{1,5})(/.*)");

  private final byte[] token;
  private final Map<String, Endpoint> endpoints = new ConcurrentSkipListMap<>();

  private final Map<String, Supplier<Reply>> probes = new ConcurrentHashMap<>();
  private volatile @Nullable Endpoint proxy;
  private long requests;

  public Router(String token) {
    this.token = token.getBytes(UTF_8);
  }

  /** Serves {@code /TOKEN/name/...} with an endpoint. */
  public void mount(String name, Endpoint endpoint) {
    endpoints.put(name, endpoint);
  }

  /** Serves tunnels, and requests whose target is a whole URL. */
  public void mountProxy(Endpoint endpoint) {
    proxy = endpoint;
  }

  /**
   * What serves a request once its body has arrived; null if it lacks the token.
   *
   * @param own whether an address is the gateway's
   */
  @Nullable Consumer<Exchange> route(HttpRequest head, Predicate<Origin> own) {
    requests++;
    Endpoint forward = proxy;
    String uri = head.uri();
    if (forward == null || !isForProxy(head)) {
      return routeOwn(head, uri);
    }
    String login = head.headers().get(HttpHeaderNames.PROXY_AUTHORIZATION, "");
    head.headers().remove(HttpHeaderNames.PROXY_AUTHORIZATION);
    // A client that ignores NO_PROXY sends the gateway's own URLs here too.
    Matcher url = PLAIN_URL.matcher(uri);
    if (url.matches()
        && own.test(new Origin(false, url.group(1), Integer.parseInt(url.group(2))))) {
      return routeOwn(head, url.group(3));
    }
    byte[] expected =
        Base64.getEncoder().encode((PROXY_USER + ":" + new String(token, UTF_8)).getBytes(UTF_8));
    return MessageDigest.isEqual(login.replaceFirst("(?i)^basic +", "").getBytes(UTF_8), expected)
        ? exchange -> forward.serve(exchange, uri)
        : null;
  }

  private static boolean isForProxy(HttpRequest head) {
    return !head.uri().startsWith("/") && !head.headers().contains(VIA_HEADER);
  }

  /** The answer to a request that lacks the token. */
  Reply challenge(HttpRequest head) {
    return proxy != null && isForProxy(head)
        ? Reply.error(407, "token", "use the login in HTTP_PROXY")
            .with("proxy-authenticate", "Basic realm=\"docket\"")
        : Reply.error(
            401, "token", "this URL lacks the run's token; use the URL in DOCKET_PROXY_URL");
  }

  private @Nullable Consumer<Exchange> routeOwn(HttpRequest head, String uri) {
    if (uri.contains("/docket/")) {
      Supplier<Reply> probe =
          probes.get(
              uri.replaceFirst("\\?.*", "").replace("/" + new String(token, UTF_8) + "/", "/"));
      if (probe != null) {
        return exchange ->
            exchange.reply(
                isLocal(head)
                    ? probe.get()
                    : Reply.error(
                        403, "origin", "this path answers no web page, and only a loopback Host"));
      }
    }
    int start = skipSlashes(uri, 0);
    int end = endOfSegment(uri, start);
    String header = head.headers().get(TOKEN_HEADER);
    Endpoint via =
        header != null && head.headers().contains(VIA_HEADER) ? endpoints.get("via") : null;
    if (via != null && header != null && isToken(header)) {
      head.headers().remove(TOKEN_HEADER);
      return exchange -> via.serve(exchange, uri);
    }
    if (isToken(uri.substring(start, end))) {
      start = skipSlashes(uri, end);
      end = endOfSegment(uri, start);
    } else if (header == null || !isToken(header)) {
      return null;
    }
    if (header != null) {
      head.headers().remove(TOKEN_HEADER);
    }
    Endpoint endpoint = endpoints.get(uri.substring(start, end));
    String target = "/" + uri.substring(skipSlashes(uri, end));
    if (endpoint == null) {
      return exchange ->
          exchange.reply(
              Reply.error(
                  404,
                  "no_route",
                  "no such route; this run serves " + String.join(", ", endpoints.keySet())));
    }
    return exchange -> endpoint.serve(exchange, target);
  }

  /** Serves a path without the token, to programs on this machine. */
  public void expose(String path, Supplier<Reply> probe) {
    probes.put(path, probe);
  }

  public long requests() {
    return requests;
  }

  /** A page can reach loopback, and by rebinding its own name even read the answer. */
  private static boolean isLocal(HttpRequest head) {
    return !head.headers().contains(HttpHeaderNames.ORIGIN)
        && !head.headers().get("sec-fetch-site", "none").endsWith("site")
        && head.headers()
            .get(HttpHeaderNames.HOST, "localhost")
            .matches("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
  }

  private boolean isToken(String candidate) {
    return MessageDigest.isEqual(candidate.getBytes(UTF_8), token);
  }

  /** Clients join base URLs and paths carelessly, so a doubled slash between parts is allowed. */
  private static int skipSlashes(String uri, int from) {
    int at = from;
    while (at < uri.length() && uri.charAt(at) == '/') {
      at++;
    }
    return at;
  }

  private static int endOfSegment(String uri, int from) {
    int at = from;
    while (at < uri.length() && uri.charAt(at) != '/' && uri.charAt(at) != '?') {
      at++;
    }
    return at;
  }
}
