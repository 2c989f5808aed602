package dev.docket.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.chain.LedgerFacts;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.signing.SealKey;
import dev.docket.ledger.signing.Signatures;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The seal and the signature. Asking for a key fails a receipt that lacks what the key checks. */
record Attestation(ReceiptFile file, Trust trust) implements Check {
  private static final String SEAL = "seal";
  private static final String SIGNATURE = "signature";

  @Override
  public void judge(@Nullable LedgerFacts ledger, Verdicts out) throws IOException {
    try {
      seal(file.summary().get(SEAL), out);
    } catch (MalformedJsonException e) {
      out.fail(SEAL, "%s", e.reason());
    }
    try {
      signature(file.summary().get(SIGNATURE), out);
    } catch (MalformedJsonException e) {
      out.fail(SIGNATURE, "%s", e.reason());
    }
  }

  private void seal(Json seal, Verdicts out) throws IOException {
    SealKey key = trust.sealKey();
    if (seal.isNothing() && key == null) {
      out.skip(SEAL, "the receipt is not sealed");
    } else if (seal.isNothing()) {
      out.fail(SEAL, "a seal key was given, but the receipt is not sealed");
    } else if (!isExactly(seal, SealKey.ALGORITHM, "key_id")) {
      out.fail(SEAL, "the seal is not an object of alg (hmac-sha256), key_id and value");
    } else if (key == null) {
      out.skip(SEAL, "the receipt is sealed; pass --seal-key to check it");
    } else if (!seal.get("key_id").is(key.id())) {
      out.fail(
          SEAL,
          "it was sealed with the key %s, not with %s",
          Verdicts.show(seal.get("key_id")),
          key.id());
    } else {
      boolean holds =
          MessageDigest.isEqual(
              seal.get("value").textOr("").getBytes(UTF_8), key.value(file).getBytes(UTF_8));
      out.judge(
          SEAL,
          holds ? null : "the receipt was changed after it was sealed",
          "sealed with the key %s",
          key.id());
    }
  }

  private void signature(Json signature, Verdicts out) throws IOException {
    String expected = trust.publicKey();
    String signer = signature.get("public_key").textOr("");
    String value = signature.get("value").textOr("");
    if (signature.isNothing() && expected == null) {
      out.skip(
          SIGNATURE,
          "the receipt is not signed, so its sender could have rewritten both it and the ledger");
    } else if (signature.isNothing()) {
      out.fail(SIGNATURE, "a public key was given, but the receipt is not signed");
    } else if (!isExactly(signature, Signatures.ALGORITHM, "public_key")
        || !signer.matches("[0-9a-f]{64}")
        || !value.matches("[0-9a-f]{128}")) {
      out.fail(
          SIGNATURE,
          "the signature is not an object of alg (ed25519), public_key and value, in lower-case"
              + " hex");
    } else if (!Signatures.isSoundKey(HexFormat.of().parseHex(signer))) {
      out.fail(SIGNATURE, "the public key is weak: signatures under it prove nothing");
    } else if (expected != null && !expected.equalsIgnoreCase(signer)) {
      out.fail(SIGNATURE, "it was signed by %s, not by the expected key", signer);
    } else if (!Signatures.verifies(
        file, HexFormat.of().parseHex(signer), HexFormat.of().parseHex(value))) {
      out.fail(SIGNATURE, "the receipt was changed after it was signed");
    } else if (expected == null) {
      out.pass(
          SIGNATURE,
          "valid, but the signer is unidentified: pass --public-key to require a key that you know"
              + " (this one is %s)",
          signer);
    } else {
      out.pass(SIGNATURE, "signed by the expected key %s", signer);
    }
  }

  /** Nothing covers these objects themselves, so they may hold nothing else. */
  private static boolean isExactly(Json value, String algorithm, String keyMember) {
    return value instanceof JsonObject object
        && object.size() == 3
        && object.get("alg").is(algorithm)
        && object.get(keyMember).text() != null
        && object.get("value").text() != null;
  }
}
