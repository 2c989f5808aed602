package dev.docket.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for loopback servers, which no client trusts unless told to. */
public record PrivateCa(Path keyStore, Path pem) {
  public static final String PASSWORD = "changeit";

  public static PrivateCa create(Path folder, String... hosts) throws Exception {
    Path own = Files.createTempDirectory(folder, "ca");
    PrivateCa ca = new PrivateCa(own.resolve("server.p12"), own.resolve("ca.pem"));
    String names = Stream.of(hosts).map(host -> "dns:" + host).collect(Collectors.joining(","));
    new Sandbox(own)
        .start(
            Sandbox.words(
                Sandbox.JAVA.resolveSibling("keytool"),
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=" + names,
                "-keystore",
                ca.keyStore,
                "-storepass",
                PASSWORD))
        .finish()
        .expect(0);
    String body =
        Base64.getMimeEncoder().encodeToString(ca.load().getCertificate("server").getEncoded());
    Files.writeString(
        ca.pem,
        "# A comment, as bundles have.\n-----BEGIN CERTIFICATE-----\n"
            + body
            + "\n-----END CERTIFICATE-----\n");
    return ca;
  }

  public KeyStore load() throws Exception {
    return KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
  }

  public StubServer serve(StubServer.Handler handler) throws Exception {
    return new StubServer(context().getServerSocketFactory(), handler);
  }

  /** For a server that has the certificate, or a client that trusts it. */
  public SSLContext context() throws Exception {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(load());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(load(), PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
