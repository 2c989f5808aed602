package dev.docket.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.gateway.provider.Origin;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** TLS to upstreams. It trusts what the JVM does, and the CA files that the child would have. */
final class Tls {
  static final List<String> CA_VARIABLES =
      List.of("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS");

  private final Map<String, String> environment;
  private final List<String> unreadable = new CopyOnWriteArrayList<>();
  private @Nullable SSLContext context;

  Tls(Map<String, String> environment) {
    this.environment = environment;
  }

  /** An engine that checks the server's name. The first takes a while, so call it off the loop. */
  SSLEngine engine(Origin origin) throws GeneralSecurityException, IOException {
    SSLEngine engine =
        context().createSSLEngine(origin.host().replaceAll("[\\[\\]]", ""), origin.port());
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  /** What to do about a certificate that was not accepted. */
  String remedy() {
    return "if it has a private CA, name that CA's PEM file in "
        + String.join(" or ", CA_VARIABLES)
        + String.join("", unreadable);
  }

  private synchronized SSLContext context() throws GeneralSecurityException, IOException {
    if (context == null) {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init((KeyStore) null);
      List<Certificate> extra = extraAuthorities();
      if (!extra.isEmpty()) {
        extra.addAll(
            List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (int i = 0; i < extra.size(); i++) {
          store.setCertificateEntry("ca" + i, extra.get(i));
        }
        trust.init(store);
      }
      SSLContext made = SSLContext.getInstance("TLS");
      made.init(null, trust.getTrustManagers(), null);
      context = made;
    }
    return context;
  }

  /** A file that cannot be read adds no trust, and is named if a certificate is then refused. */
  private List<Certificate> extraAuthorities() {
    List<Certificate> authorities = new ArrayList<>();
    Set<String> seen = new HashSet<>(Set.of(""));
    for (String variable : CA_VARIABLES) {
      String file = environment.getOrDefault(variable, "");
      try {
        if (seen.add(file)) {
          byte[] pem = UserFile.read(Path.of(file)).getBytes(UTF_8);
          authorities.addAll(
              CertificateFactory.getInstance("X.509")
                  .generateCertificates(new ByteArrayInputStream(pem)));
        }
      } catch (BadInputException | CertificateException e) {
        unreadable.add("; the file in " + variable + " is unusable (" + e.getMessage() + ")");
      }
    }
    return authorities;
  }
}
