package dev.docket.gateway.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Secrets;
import java.net.URL;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An http or https URL that a user gave. Its text form leaves out what may be secret.
 *
 * @param path without a trailing slash; empty if there is none
 * @param credentials decoded {@code user:password}, if the URL had any
 */
public record BaseUrl(
    Origin origin, String path, @Nullable String query, @Nullable String credentials) {
  /**
   * More lenient than {@code URI}: real hosts have underscores, and real passwords have anything.
   */
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?)://(?:([^/]*)@)?([a-z0-9_.-]+|\\[[0-9a-f:.]+])(?::(\\d{1,5}))?(/[!-~&&[^?#]]*)?(?:\\?([!-~&&[^#]]*))?(?:#.*)?");

  /**
   * Parses a URL.
   *
   * @param place names where it was given; the URL itself may hold a secret and is never shown
   * @throws BadInputException if it is not one
   */
  public static BaseUrl parse(String text, String place) {
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      throw new BadInputException(
          place + " is not a URL such as https://host/path or http://127.0.0.1:9100");
    }
    boolean tls = url.group(1).length() == 5;
    int port = url.group(4) == null ? (tls ? 443 : 80) : Integer.parseInt(url.group(4));
    if (port < 1 || port > 65535) {
      throw new BadInputException(place + " has a port outside 1 to 65535");
    }
    return new BaseUrl(
        new Origin(tls, url.group(3).toLowerCase(Locale.ROOT), port),
        requireNonNullElse(url.group(5), "").replaceFirst("/+$", ""),
        url.group(6),
        url.group(2) == null ? null : decode(url.group(2)));
  }

  /** Undoes percent-encoding; a plus sign, or a percent sign that starts no escape, stays. */
  public static String decode(String text) {
    return text.indexOf('%') < 0
        ? text
        : URLDecoder.decode(
            text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** Its credentials as the value of an {@code Authorization} header, if it has any. */
  public @Nullable String basicAuthorization() {
    return credentials == null
        ? null
        : "Basic "
            + Base64.getEncoder()
                .encodeToString(
                    (credentials.contains(":") ? credentials : credentials + ":").getBytes(UTF_8));
  }

  /** Tells the masking of each part that could be a secret. */
  public void shareSecrets(Secrets secrets) {
    if (credentials != null) {
      secrets.add(credentials.substring(credentials.indexOf(':') + 1));
    }
    if (query != null) {
      secrets.add(query);
    }
  }

  @Override
  public String toString() {
    return origin + path;
  }
}
