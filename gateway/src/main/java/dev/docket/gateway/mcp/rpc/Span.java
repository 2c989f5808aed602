package dev.docket.gateway.mcp.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Bytes;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/**
 * A JSON value as a stretch of a message's bytes. A step that does not exist gives {@link #ABSENT}.
 */
public final class Span {
  public static final Span ABSENT = new Span(new byte[0], 0, 0);

  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(10_000)
                  .maxNumberLength(10_000)
                  .build())
          .build();
  private static final JsonFactory STRICT =
      LENIENT.rebuild().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  /** The envelope, its params and their arguments are wanted; deeper levels are read on demand. */
  private static final int EAGER_LEVELS = 3;

  private final byte[] bytes;
  private final int start;
  private final int end;
  private @Nullable Map<String, Span> members;
  private boolean unambiguous;

  private Span(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /**
   * Reads a message that can be read in only one way.
   *
   * @throws MalformedJsonException if it is not UTF-8, is not one JSON value, or repeats a name
   */
  public static Span strict(byte[] bytes) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      Span message = document(STRICT, bytes);
      message.unambiguous = true;
      return message;
    } catch (CharacterCodingException e) {
      throw new MalformedJsonException("its bytes are not UTF-8");
    } catch (JacksonException e) {
      // The parser's own words quote the message, which may hold a secret.
      throw new MalformedJsonException(
          e instanceof tools.jackson.core.exc.StreamConstraintsException
              ? "it nests over 10,000 deep, or a name or number is too long"
              : String.valueOf(e.getOriginalMessage()).startsWith("Duplicate")
                  ? "it repeats a member name"
                  : "it is not one JSON value");
    }
  }

  /** Whether this is a whole message that {@link #strict} has read. */
  public boolean isStrict() {
    return unambiguous;
  }

  /** Reads a message strictly if that can be done, and else leniently. */
  public static Span of(byte[] bytes) {
    try {
      return strict(bytes);
    } catch (MalformedJsonException e) {
      return lenient(bytes);
    }
  }

  /** Reads a message in which the last of two equal names counts; absent if it is not JSON. */
  public static Span lenient(byte[] bytes) {
    try {
      return document(LENIENT, bytes);
    } catch (JacksonException | MalformedJsonException e) {
      return ABSENT;
    }
  }

  private static Span document(JsonFactory factory, byte[] bytes) {
    try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), bytes)) {
      Span value = parser.nextToken() == null ? ABSENT : read(parser, bytes, 0, EAGER_LEVELS);
      if (!value.exists() || parser.nextToken() != null) {
        throw new MalformedJsonException("it is not one JSON value");
      }
      return value;
    }
  }

  private static Span read(JsonParser parser, byte[] bytes, int base, int levels) {
    int start = base + (int) parser.currentTokenLocation().getByteOffset();
    if (!parser.currentToken().isStructStart()) {
      return new Span(bytes, start, endOfScalar(bytes, start));
    }
    Map<String, Span> members = null;
    if (levels > 0 && parser.currentToken() == JsonToken.START_OBJECT) {
      members = new LinkedHashMap<>();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        members.put(name, read(parser, bytes, base, levels - 1));
      }
    } else {
      parser.skipChildren();
    }
    Span span = new Span(bytes, start, base + (int) parser.currentLocation().getByteOffset());
    span.members = members;
    return span;
  }

  /** The parser knows where a string ends only once it has decoded it, which is not needed. */
  private static int endOfScalar(byte[] bytes, int start) {
    int at = start + 1;
    if (bytes[start] == '"') {
      return Bytes.closingQuote(bytes, start, bytes.length) + 1;
    }
    while (at < bytes.length
        && bytes[at] > ' '
        && bytes[at] != ','
        && bytes[at] != ']'
        && bytes[at] != '}') {
      at++;
    }
    return at;
  }

  private JsonParser parser() {
    JsonParser parser = LENIENT.createParser(ObjectReadContext.empty(), bytes, start, size());
    parser.nextToken();
    return parser;
  }

  public Span get(String name) {
    return members().getOrDefault(name, ABSENT);
  }

  /** The members of an object; none for any other value. */
  public Map<String, Span> members() {
    if (!isObject()) {
      return Map.of();
    }
    if (members == null) {
      try (JsonParser parser = parser()) {
        members = read(parser, bytes, start, 1).members;
      }
    }
    return requireNonNull(members);
  }

  /** The elements of an array; none for any other value. */
  public List<Span> items() {
    List<Span> items = new ArrayList<>();
    if (isArray()) {
      try (JsonParser parser = parser()) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser, bytes, start, 1));
        }
      }
    }
    return items;
  }

  /** The messages of a batch, or else this one. */
  public List<Span> messages() {
    return isArray() ? items() : List.of(this);
  }

  public boolean exists() {
    return end > start;
  }

  public boolean isNothing() {
    return !exists() || startsWith('n');
  }

  public boolean isObject() {
    return startsWith('{');
  }

  public boolean isArray() {
    return startsWith('[');
  }

  public boolean isString() {
    return startsWith('"');
  }

  public boolean isTrue() {
    return startsWith('t');
  }

  private boolean startsWith(char first) {
    return exists() && bytes[start] == first;
  }

  /** The value of a string; empty for anything else. */
  public String text() {
    if (!isString()) {
      return "";
    }
    String spelled = new String(bytes, start + 1, size() - 2, UTF_8);
    if (spelled.indexOf('\\') < 0) {
      return spelled;
    }
    try (JsonParser parser = parser()) {
      return parser.getString();
    }
  }

  /** Equal for equal ids and tokens, however they are spelled; {@code 1} is not {@code "1"}. */
  public String key() {
    if (isString()) {
      return '"' + text();
    }
    String spelled = toString();
    BigDecimal number =
        spelled.indexOf('.') < 0 && spelled.indexOf('e') < 0 ? null : Json.of(spelled).decimal();
    return number == null ? spelled : number.stripTrailingZeros().toPlainString();
  }

  public int size() {
    return end - start;
  }

  /** The SHA-256 of its bytes as they were sent. */
  public String digest() {
    return Sha256.spell(Sha256.of(bytes, start, size()));
  }

  /** Its bytes, which the caller must not change. */
  public byte[] toBytes() {
    return size() == bytes.length ? bytes : Arrays.copyOfRange(bytes, start, end);
  }

  /** Its bytes, with other text in place of some of the values inside it. */
  public byte[] replacing(Map<Span, String> replacements) {
    if (replacements.isEmpty()) {
      return toBytes();
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream(size() + 32);
    List<Span> parts = new ArrayList<>(replacements.keySet());
    parts.removeIf(part -> !part.exists());
    parts.sort(Comparator.comparingInt(part -> part.start));
    int at = start;
    for (Span part : parts) {
      out.write(bytes, at, part.start - at);
      out.writeBytes(requireNonNull(replacements.get(part)).getBytes(UTF_8));
      at = part.end;
    }
    out.write(bytes, at, end - at);
    return out.toByteArray();
  }

  /** Its text as it was sent. */
  @Override
  public String toString() {
    return new String(bytes, start, size(), UTF_8);
  }
}
