package dev.docket.gateway.provider;

import java.util.regex.Pattern;

/** A server's scheme, host and port. An IPv6 host keeps its brackets. */
public record Origin(boolean tls, String host, int port) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(.+\\.)?localhost|127(\\.\\d{1,3}){3}|0\\.0\\.0\\.0|\\[::1]");

  /** The value of a {@code Host} header. */
  public String authority() {
    return port == (tls ? 443 : 80) ? host : host + ":" + port;
  }

  public boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  /** Whether the two are one host and port, under whichever of this machine's names. */
  public boolean isSameServer(Origin other) {
    return port == other.port && (host.equals(other.host) || (isLoopback() && other.isLoopback()));
  }

  @Override
  public String toString() {
    return (tls ? "https://" : "http://") + authority();
  }
}
