package dev.docket.gateway.upstream;

import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The CA and the client key that the user gave for particular hosts.
 *
 * @param authorities entries of the form {@code HOST=FILE}, where the host may be a glob
 * @param keys the same, for key stores
 * @param trusted authorities that are in no file, for every host
 */
public record HostFiles(
    List<String> authorities,
    List<String> keys,
    String keyPassword,
    List<X509Certificate> trusted) {
  public HostFiles(List<String> authorities, List<String> keys, String keyPassword) {
    this(authorities, keys, keyPassword, List.of());
  }

  public static final String PASSWORD_VARIABLE = "DOCKET_TLS_KEY_PASSWORD";

  /**
   * Reads each file, so that a bad one is known before the run starts.
   *
   * @throws BadInputException naming the flag
   */
  public void check() {
    for (String entry : authorities) {
      check("--tls-ca", entry, () -> Tls.authorities(file(entry)));
    }
    for (String entry : keys) {
      check("--tls-key", entry, () -> Tls.store(file(entry), "", keyPassword));
    }
  }

  private static void check(String flag, String entry, Callable<?> read) {
    if (!entry.matches("[^=/:]+=.+")) {
      throw new BadInputException(flag + " takes HOST=FILE, such as llm.example.com=company.pem");
    }
    try {
      read.call();
    } catch (Exception e) {
      throw new BadInputException(
          flag
              + " "
              + entry
              + " is unusable: "
              + e.getMessage()
              + (flag.endsWith("key")
                  ? "; it must be a PKCS#12 or JKS store, with its password in " + PASSWORD_VARIABLE
                  : ""));
    }
  }

  /** A passage with this host's files added. */
  Passage addTo(Passage passage, String host) {
    String authority = find(authorities, host);
    String key = find(keys, host);
    Passage trusting = authority == null ? passage : passage.with("ca", authority);
    return key == null
        ? trusting
        : trusting
            .with("keyStore", key)
            .with("keyStorePassword", keyPassword)
            .with("keyStoreType", "");
  }

  private static @Nullable String find(List<String> entries, String host) {
    for (String entry : entries) {
      if (new Glob(entry.substring(0, entry.indexOf('=')).strip()).matches(host)) {
        return file(entry);
      }
    }
    return null;
  }

  private static String file(String entry) {
    return Path.of(entry.substring(entry.indexOf('=') + 1).strip()).toAbsolutePath().toString();
  }

  @Override
  public String toString() {
    return "HostFiles" + authorities + keys;
  }
}
