package dev.docket.gateway.upstream;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Holds a server to the certificate pins of the client whose call the gateway carries. */
final class Pins {
  private Pins() {}

  /**
   * Whether a pin matches the chain. A server can send any certificate along, so only those count
   * that sign their way up from its own.
   *
   * @param pins separated by spaces, each {@code sha256/BASE64} or {@code sha1/BASE64}
   */
  static boolean match(String pins, Certificate[] presented, List<X509Certificate> anchors)
      throws GeneralSecurityException {
    List<String> wanted = List.of(pins.split(" ", -1));
    List<X509Certificate> signers = new ArrayList<>(anchors);
    Arrays.stream(presented).skip(1).map(X509Certificate.class::cast).forEach(signers::add);
    X509Certificate link = (X509Certificate) presented[0];
    while (link != null) {
      if (wanted.contains("sha256/" + digest("SHA-256", link))
          || wanted.contains("sha1/" + digest("SHA-1", link))) {
        return true;
      }
      X509Certificate signed = link;
      link = signers.stream().filter(signer -> signs(signer, signed)).findFirst().orElse(null);
      signers.remove(link);
    }
    return false;
  }

  private static String digest(String algorithm, X509Certificate certificate)
      throws GeneralSecurityException {
    return Base64.getEncoder()
        .encodeToString(
            MessageDigest.getInstance(algorithm).digest(certificate.getPublicKey().getEncoded()));
  }

  private static boolean signs(X509Certificate signer, X509Certificate signed) {
    if (!signer.getSubjectX500Principal().equals(signed.getIssuerX500Principal())) {
      return false;
    }
    try {
      signed.verify(signer.getPublicKey());
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
