package dev.docket.ledger.chain;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;

/** The hashed form of one event, and the line that it becomes. Reused from event to event. */
final class Link {
  static final String GENESIS = Sha256.hex("docket/genesis/v1".getBytes(US_ASCII));

  private final Canonical form = new Canonical();
  private int afterData;

  byte[] hash(Json seq, Json ts, Json type, Json data, Json prev) {
    afterData = form.clear().raw("{\"data\":").value(data).length();
    form.raw(",\"prev\":")
        .value(prev)
        .raw(",\"seq\":")
        .value(seq)
        .raw(",\"ts\":")
        .value(ts)
        .raw(",\"type\":")
        .value(type)
        .raw("}");
    return Sha256.of(form.bytes(), 0, form.length());
  }

  /**
   * The hash of an event from its line, which must be just what {@link #writeLine} gives: the
   * hashed form is then the line less its hash.
   */
  byte[] hashOfLine(byte[] bytes, int start, int end, JsonObject event) {
    int hashEnd = end - "}".length();
    for (int member = 2; member < event.size(); member++) {
      hashEnd -= memberLength(event, member);
    }
    int hashStart = hashEnd - memberLength(event, 1);
    form.clear().raw(bytes, start, hashStart - start).raw(bytes, hashEnd, end - hashEnd);
    return Sha256.of(form.bytes(), 0, form.length());
  }

  private static int memberLength(JsonObject event, int member) {
    return ",\"\":".length()
        + event.name(member).length()
        + Canonical.plainLength(event.value(member));
  }

  /** The last hashed form with its hash put in; that member sorts right after the data. */
  void writeLine(String hash, Canonical out) {
    out.raw(form.bytes(), 0, afterData).raw(",\"hash\":\"").raw(hash).raw("\"");
    out.raw(form.bytes(), afterData, form.length() - afterData).raw("\n");
  }
}
