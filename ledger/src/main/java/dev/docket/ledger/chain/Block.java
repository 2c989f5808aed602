package dev.docket.ledger.chain;

import dev.docket.ledger.json.Bytes;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some whole lines of a ledger, parsed and hashed. Blocks need nothing from each other. */
final class Block {
  private static final List<String> REQUIRED = List.of("seq", "ts", "type", "prev");

  final List<Line> events = new ArrayList<>();
  int lines;

  /** Why its last line is not an event at all, if it is not. */
  @Nullable String malformed;

  /**
   * One event.
   *
   * @param seq null if the line's is no integer
   * @param unhashable why it has no canonical form, if it has none
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Line(
      JsonObject json,
      Json data,
      @Nullable Long seq,
      byte[] hash,
      String hex,
      @Nullable String unhashable) {}

  Block(byte[] bytes, int length) {
    Link link = new Link();
    for (int start = 0, end; start < length && malformed == null; start = end + 1) {
      end = Bytes.indexOf(bytes, '\n', start, length);
      lines++;
      int first = start;
      while (first < end && (bytes[first] == ' ' || bytes[first] == '\t' || bytes[first] == '\r')) {
        first++;
      }
      try {
        if (first < end) {
          events.add(line(bytes, first, end, link));
        }
      } catch (MalformedJsonException e) {
        malformed = e.reason();
      }
    }
  }

  private static JsonObject event(Json line) {
    if (!(line instanceof JsonObject event)) {
      throw new MalformedJsonException("it is not an object");
    }
    for (String member : REQUIRED) {
      if (!event.get(member).exists()) {
        throw new MalformedJsonException("it has no " + member);
      }
    }
    return event;
  }

  private static Line line(byte[] bytes, int start, int end, Link link) {
    JsonReader.Spelled spelled = JsonReader.spelled(bytes, start, end - start);
    JsonObject event = event(spelled.value());
    Json data = event.get("data").isTruthy() ? event.get("data") : Json.object();
    Long seq = Integers.loose(event.get("seq"));
    try {
      byte[] hash =
          spelled.plainly() && hasUsualMembers(event)
              ? link.hashOfLine(bytes, start, end, event)
              : link.hash(
                  Json.ofNullable(seq),
                  event.get("ts"),
                  event.get("type"),
                  data,
                  event.get("prev"));
      return new Line(event, data, seq, hash, Sha256.spell(hash), null);
    } catch (MalformedJsonException e) {
      return new Line(event, data, seq, new byte[32], "0".repeat(64), e.reason());
    }
  }

  private static boolean hasUsualMembers(JsonObject event) {
    return event.size() == REQUIRED.size() + 2
        && event.get("data") instanceof JsonObject
        && event.get("hash").exists()
        && event.get("seq") instanceof Json.Whole;
  }
}
