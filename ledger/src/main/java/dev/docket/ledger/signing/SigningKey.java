package dev.docket.ledger.signing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** An Ed25519 private key, kept as unencrypted PKCS#8 in PEM. */
public final class SigningKey {
  public static final String USUAL_NAME = "docket-signing.key";

  private static final String PEM_TYPE = "PRIVATE KEY";
  private static final ASN1ObjectIdentifier ED25519 = new ASN1ObjectIdentifier("1.3.101.112");

  private final byte[] seed;

  private SigningKey(byte[] seed) {
    this.seed = seed;
  }

  /**
   * Makes a key and writes it to a file that only its owner can read.
   *
   * @throws BadInputException if the file exists and may not be replaced
   */
  public static SigningKey generate(Path file, boolean replace) throws IOException {
    if (!replace && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new BadInputException(
          file + " already exists, and receipts may be signed with it; pass --force to replace it");
    }
    byte[] seed = new byte[Ed25519.SECRET_KEY_SIZE];
    Ed25519.generatePrivateKey(new SecureRandom(), seed);
    StringWriter text = new StringWriter();
    try (PemWriter pem = new PemWriter(text)) {
      pem.writeObject(
          new PemObject(
              PEM_TYPE,
              new PrivateKeyInfo(new AlgorithmIdentifier(ED25519), new DEROctetString(seed))
                  .getEncoded()));
    }
    PrivateFiles.replace(file, out -> out.write(text.toString().getBytes(US_ASCII)));
    return new SigningKey(seed);
  }

  /**
   * Reads a key.
   *
   * @throws BadInputException if the file holds none, or a weak one
   */
  public static SigningKey read(Path file) {
    byte[] seed = seedIn(UserFile.read(file));
    if (seed.length != Ed25519.SECRET_KEY_SIZE) {
      throw new BadInputException(
          file + " is not an unencrypted Ed25519 private key in PEM; `docket keygen` makes one");
    }
    SealKey.requireStrong(seed, file.toString());
    return new SigningKey(seed);
  }

  private static byte[] seedIn(String text) {
    try (PemReader reader = new PemReader(new StringReader(text))) {
      PemObject pem = reader.readPemObject();
      PrivateKeyInfo key =
          pem != null && pem.getType().equals(PEM_TYPE)
              ? PrivateKeyInfo.getInstance(pem.getContent())
              : null;
      return key != null && key.getPrivateKeyAlgorithm().getAlgorithm().equals(ED25519)
          ? ASN1OctetString.getInstance(key.parsePrivateKey()).getOctets()
          : new byte[0];
    } catch (IOException | RuntimeException e) {
      return new byte[0];
    }
  }

  /** The public key, in hex. */
  public String publicKey() {
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(seed, 0, key, 0);
    return Sha256.spell(key);
  }

  /** The {@code signature} member for a receipt that has the given members. */
  JsonObject sign(ReceiptFile receipt, JsonObject members) throws IOException {
    ByteBuffer message = Signatures.message(receipt, members);
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(seed, 0, message.array(), message.arrayOffset(), message.position(), signature, 0);
    return Json.object()
        .put("alg", Signatures.ALGORITHM)
        .put("public_key", publicKey())
        .put("value", Sha256.spell(signature));
  }
}
