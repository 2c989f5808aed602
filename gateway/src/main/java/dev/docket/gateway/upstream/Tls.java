package dev.docket.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.provider.Origin;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * TLS to upstreams. It trusts what the calling JVM does, or else what this one does, and the CA
 * files that the child would have.
 */
final class Tls {
  static final List<String> CA_VARIABLES =
      List.of("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS");

  private final Map<String, String> environment;
  private final List<X509Certificate> trusted;
  private final Set<String> unreadable = new CopyOnWriteArraySet<>();
  private final Map<Passage, Setup> setups = new HashMap<>();

  private record Setup(SSLContext context, List<X509Certificate> anchors) {}

  Tls(Map<String, String> environment, List<X509Certificate> trusted) {
    this.trusted = trusted;
    this.environment = environment;
  }

  /** An engine that checks the server's name. The first takes a while, so call it off the loop. */
  SSLEngine engine(Origin origin, Passage passage) throws GeneralSecurityException, IOException {
    SSLEngine engine =
        setup(passage)
            .context()
            .createSSLEngine(origin.host().replaceAll("[\\[\\]]", ""), origin.port());
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  /** The certificates that a passage trusts. */
  List<X509Certificate> anchors(Passage passage) throws GeneralSecurityException, IOException {
    return setup(passage).anchors();
  }

  /** What to do about a handshake that failed. */
  String remedy(Origin origin) {
    return "if it has a private CA, name that CA's PEM file in "
        + String.join(" or ", CA_VARIABLES)
        + ", or with --tls-ca "
        + origin.host()
        + "=FILE; if it wants a client certificate, give --tls-key "
        + origin.host()
        + "=FILE"
        + String.join("", unreadable);
  }

  private synchronized Setup setup(Passage passage) throws GeneralSecurityException, IOException {
    Setup setup = setups.get(passage);
    if (setup == null) {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store(passage, "trustStore"));
      List<Certificate> extra =
          passage.get("trustStore").isEmpty() ? extraAuthorities() : new ArrayList<>();
      extra.addAll(trusted);
      if (!passage.get("ca").isEmpty()) {
        extra.addAll(authorities(passage.get("ca")));
      }
      if (!extra.isEmpty()) {
        extra.addAll(issuers(trust));
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < extra.size(); i++) {
          store.setCertificateEntry("ca" + i, extra.get(i));
        }
        trust.init(store);
      }
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store(passage, "keyStore"), passage.get("keyStorePassword").toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      setup = new Setup(context, issuers(trust));
      setups.put(passage, setup);
    }
    return setup;
  }

  private static List<X509Certificate> issuers(TrustManagerFactory trust) {
    return List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers());
  }

  private static @Nullable KeyStore store(Passage passage, String name)
      throws GeneralSecurityException, IOException {
    return passage.get(name).isEmpty()
        ? null
        : store(passage.get(name), passage.get(name + "Type"), passage.get(name + "Password"));
  }

  /** Opens a key store as the JVM's own properties would. */
  static KeyStore store(String file, String type, String password)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(type.isEmpty() ? KeyStore.getDefaultType() : type);
    try (InputStream in = file.equals("NONE") ? null : new FileInputStream(file)) {
      store.load(in, password.isEmpty() ? null : password.toCharArray());
    }
    return store;
  }

  static Collection<? extends Certificate> authorities(String file) throws CertificateException {
    return CertificateFactory.getInstance("X.509")
        .generateCertificates(
            new ByteArrayInputStream(UserFile.read(Path.of(file)).getBytes(UTF_8)));
  }

  /** A file that cannot be read adds no trust, and is named if a certificate is then refused. */
  private List<Certificate> extraAuthorities() {
    List<Certificate> authorities = new ArrayList<>();
    Set<String> seen = new HashSet<>(Set.of(""));
    for (String variable : CA_VARIABLES) {
      String file = environment.getOrDefault(variable, "");
      try {
        if (seen.add(file)) {
          authorities.addAll(authorities(file));
        }
      } catch (BadInputException | CertificateException e) {
        unreadable.add("; the file in " + variable + " is unusable (" + e.getMessage() + ")");
      }
    }
    return authorities;
  }
}
