package dev.docket.javaagent.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.join.Form;
import java.io.File;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProxySelector;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through the gateway. Its path and body stay as they are; headers say where it
 * was going, and how its client would have got there.
 */
public final class Detour {
  public static final String VIA = "x-docket-via";

  /** A client that follows a redirect copies these, and must not send them to another host. */
  public static final List<String> HEADERS = List.of(VIA, "x-docket-token", "x-docket-passage");

  private static final List<String> STORES = List.of("trustStore", "keyStore");

  private final Link.Address gateway;
  private final Target server;
  private final @Nullable Target via;
  private final Map<String, String> passage = new TreeMap<>();

  Detour(Link.Address gateway, Target server, @Nullable Target via) {
    this.gateway = gateway;
    this.server = server;
    this.via = via;
    // Read for each call, since applications also set these in code.
    for (String store : STORES) {
      String file = System.getProperty("javax.net.ssl." + store, "");
      if (!file.isEmpty()) {
        passage.put(store, file.equals("NONE") ? file : new File(file).getAbsolutePath());
        passage.put(
            store + "Password", System.getProperty("javax.net.ssl." + store + "Password", ""));
        passage.put(store + "Type", System.getProperty("javax.net.ssl." + store + "Type", ""));
      }
    }
  }

  /** The server that the call is really for. */
  public Target server() {
    return server;
  }

  public String host() {
    return gateway.host();
  }

  public int port() {
    return gateway.port();
  }

  /** The gateway's URL for a path and query. */
  public String url(String resource) {
    return "http://" + host() + ":" + port() + resource;
  }

  /** Names the client's proxy: its scheme is {@code http}, {@code https} or {@code socks}. */
  public void proxy(String scheme, String host, int port) {
    passage.put(
        "proxy",
        scheme
            + "://"
            + Target.of(false, host, port, "/").host()
            + ":"
            + (port < 0 ? scheme.equals("https") ? 443 : 80 : port));
  }

  public void proxy(java.net.@Nullable Proxy proxy) {
    if (proxy != null && proxy.address() instanceof InetSocketAddress address) {
      proxy(
          proxy.type() == java.net.Proxy.Type.SOCKS ? "socks" : "http",
          address.getHostString(),
          address.getPort());
    }
  }

  public void proxy(@Nullable ProxySelector selector) {
    List<java.net.Proxy> choices = selector == null ? null : selector.select(server.uri());
    proxy(choices == null || choices.isEmpty() ? null : choices.get(0));
  }

  public void noProxy() {
    passage.remove("proxy");
  }

  /** The proxy that was named, without credentials. */
  public @Nullable URI proxy() {
    String proxy = passage.get("proxy");
    return proxy == null ? null : URI.create(proxy);
  }

  /** What to give the proxy if it asks, as the value of {@code Proxy-Authorization}. */
  public void proxyAuthorization(@Nullable String value) {
    if (value != null && value.startsWith("Basic ")) {
      passage.put(
          "proxyLogin", new String(Base64.getMimeDecoder().decode(value.substring(6)), UTF_8));
    }
  }

  public void proxyLogin(@Nullable String user, @Nullable String password) {
    if (user != null) {
      passage.put("proxyLogin", user + ":" + requireNonNullElse(password, ""));
    }
  }

  /** Asks as the JDK's clients do, which give no password to a tunnel unless that is turned on. */
  public void proxyLogin(@Nullable Authenticator authenticator) {
    URI proxy = proxy();
    String disabled = System.getProperty("jdk.http.auth.tunneling.disabledSchemes", "Basic");
    if (proxy != null
        && authenticator != null
        && !(server.tls() && disabled.toLowerCase(Locale.ROOT).contains("basic"))) {
      PasswordAuthentication login =
          authenticator.requestPasswordAuthenticationInstance(
              proxy.getHost(),
              null,
              proxy.getPort(),
              "http",
              "",
              "basic",
              null,
              Authenticator.RequestorType.PROXY);
      if (login != null) {
        proxyLogin(login.getUserName(), new String(login.getPassword()));
      }
    }
  }

  /** Certificate pins such as {@code sha256/BASE64}, one of which the server's chain must match. */
  public void pins(List<String> pins) {
    if (!pins.isEmpty()) {
      passage.put("pins", String.join(" ", pins));
    }
  }

  /** The headers to set on the request. */
  public Map<String, String> headers() {
    Map<String, String> headers = new TreeMap<>();
    if (via != null) {
      headers.put(VIA, via.origin());
      headers.put(HEADERS.get(1), gateway.token());
    }
    if (!passage.isEmpty()) {
      headers.put(HEADERS.get(2), Form.encode(passage));
    }
    return headers;
  }
}
