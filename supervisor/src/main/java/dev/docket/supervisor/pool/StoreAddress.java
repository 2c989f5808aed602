package dev.docket.supervisor.pool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.join.Ticket;
import dev.docket.ledger.text.BadInputException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL URL, taken apart so that its password cannot be printed by accident. */
public final class StoreAddress {
  /** Holds the store's password. No process that Docket starts for a user inherits it. */
  public static final String PASSWORD_VARIABLE = Ticket.POOL_PASSWORD_VARIABLE;

  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+])(?::(?<port>\\d{1,5}))?";
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?(?<host>"
              + HOST
              + ")(?:/(?<database>(?:[\\w.-]|%\\p{XDigit}{2}){0,200}))?(?:\\?(?<query>.*))?");

  /** The driver has others that load classes and write files. */
  private static final List<String> SETTINGS =
      List.of("user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey", "currentSchema");

  private final String place;
  private final SortedMap<String, String> settings = new TreeMap<>();
  private final @Nullable String password;

  /**
   * Reads a URL.
   *
   * @throws BadInputException saying what it must be, and repeating no part of it
   */
  public StoreAddress(String url) {
    Matcher parts = FORM.matcher(url.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    int port = Integer.parseInt(requireNonNullElse(parts.group("port"), "5432"));
    if (port < 1 || port > 65535) {
      throw malformed();
    }
    place =
        parts.group("host").toLowerCase(Locale.ROOT)
            + (parts.group("port") == null ? ":" + port : "")
            + "/"
            + requireNonNullElse(parts.group("database"), "");
    set("user", parts.group("user"));
    set("password", parts.group("password"));
    if (parts.group("query") != null) {
      for (String pair : parts.group("query").split("&", -1)) {
        String[] halves = pair.split("=", 2);
        if (halves.length < 2 || !SETTINGS.contains(halves[0])) {
          throw new BadInputException("takes only the parameters " + String.join(", ", SETTINGS));
        }
        set(halves[0], halves[1]);
      }
    }
    password = settings.remove("password");
  }

  private void set(String name, @Nullable String encoded) {
    try {
      if (encoded != null && !encoded.isEmpty()) {
        settings.put(name, URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
      }
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static BadInputException malformed() {
    return new BadInputException(
        "must be a URL such as postgresql://HOST:5432/DATABASE?user=NAME; in a password, write / ?"
            + " and % as %2F, %3F and %25");
  }

  public boolean hasPassword() {
    return password != null;
  }

  /** The URL's own password, or else the environment's. */
  @Nullable String password(Map<String, String> environment) {
    String given = environment.getOrDefault(PASSWORD_VARIABLE, "").replaceFirst("[\\r\\n]+$", "");
    return password != null || given.isEmpty() ? password : given;
  }

  String jdbcUrl() {
    return "jdbc:postgresql://" + place;
  }

  Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  /** The URL without its password. */
  @Override
  public String toString() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    settings.forEach(
        (name, value) ->
            query.add(name + "=" + URLEncoder.encode(value, UTF_8).replace("+", "%20")));
    return "postgresql://" + place + query;
  }
}
