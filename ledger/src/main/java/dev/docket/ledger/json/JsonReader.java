package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Reads RFC 8259 JSON into values. It refuses repeated names and anything after the value, and
 * bounds what one value can cost in memory.
 */
public final class JsonReader implements AutoCloseable {
  public static final int MAX_DEPTH = 128;
  public static final int MAX_VALUES = 1_000_000;
  public static final int MAX_CHARS = 32 << 20;

  private static final Pattern PARSER_JARGON =
      Pattern.compile(
          ": enable `.*| \\(for root starting.*| \\(start marker.*| \\(for \\w+ starting.*|, from"
              + " `[^`]*`| \\(bound as.*| \\(not recognized as one.*");

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
          .enable(TokenStreamFactory.Feature.INTERN_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(MAX_CHARS)
                  .maxNumberLength(1000)
                  .build())
          .build();

  private final JsonParser parser;
  private Skim skim = Skim.NOTHING;
  private long values;
  private long chars;
  private boolean reordered;

  /** A value, and whether it was spelled exactly as its canonical form is, with nothing escaped. */
  public record Spelled(Json value, boolean plainly) {}

  private JsonReader(JsonParser parser) {
    this.parser = parser;
  }

  /** A reader for a document too large to hold; the bytes must be well-formed UTF-8. */
  public static JsonReader open(InputStream in) {
    return new JsonReader(
        FACTORY.createParser(
            ObjectReadContext.empty(), new InputStreamReader(in, UTF_8.newDecoder())));
  }

  /** Jackson's own parser, for a hot path that only scans. */
  public static JsonParser tokens(byte[] bytes, int offset, int length) {
    return FACTORY.createParser(ObjectReadContext.empty(), bytes, offset, length);
  }

  public static Json parse(String text) {
    return parse(text.toCharArray(), text.length());
  }

  /** Parses another program's settings, which may have comments and trailing commas. */
  public static Json relaxed(String text) {
    JsonFactory factory =
        FACTORY
            .rebuild()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    return new JsonReader(factory.createParser(ObjectReadContext.empty(), text)).document();
  }

  /** Parses bytes that must be well-formed UTF-8, with no byte-order mark. */
  public static Json parse(byte[] bytes) {
    return parse(bytes, 0, bytes.length);
  }

  public static Json parse(byte[] bytes, int offset, int length) {
    // Jackson's parser of bytes is the faster one, but too lenient about what is UTF-8.
    if (Bytes.isAscii(bytes, offset, offset + length)) {
      return new JsonReader(tokens(bytes, offset, length)).document();
    }
    try {
      CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length));
      return parse(text.array(), text.limit());
    } catch (CharacterCodingException e) {
      throw notUtf8();
    }
  }

  /**
   * Parses as {@link #parse(byte[], int, int)} does. A blank, an escape or a minus zero is longer
   * than its plain spelling, so a text in canonical order that has the plain length has none.
   */
  public static Spelled spelled(byte[] bytes, int offset, int length) {
    if (!Bytes.isAscii(bytes, offset, offset + length)) {
      return new Spelled(parse(bytes, offset, length), false);
    }
    JsonReader reader = new JsonReader(tokens(bytes, offset, length));
    Json value = reader.document();
    return new Spelled(value, !reader.reordered && Canonical.plainLength(value) == length);
  }

  private static Json parse(char[] text, int length) {
    return new JsonReader(FACTORY.createParser(ObjectReadContext.empty(), text, 0, length))
        .document();
  }

  /** Parses traffic rather than evidence, leaving out the members whose names are of no use. */
  public static Json skim(byte[] bytes, int offset, int length, Skim skim) {
    JsonReader reader = new JsonReader(tokens(bytes, offset, length));
    reader.skim = skim;
    return reader.document();
  }

  private Json document() {
    try (parser) {
      next();
      Json value = value();
      expectEnd();
      return value;
    }
  }

  /** Moves to the next token. */
  @CanIgnoreReturnValue
  public JsonToken next() {
    try {
      JsonToken token = parser.nextToken();
      if (token == null) {
        throw malformed("the text ends before a whole JSON value");
      }
      return token;
    } catch (JacksonException e) {
      throw translate(e);
    }
  }

  /** The name of the member at which the reader stands. */
  public String name() {
    return parser.currentName();
  }

  /** The value that starts at the current token. The limits span calls until {@link #forget}. */
  public Json value() {
    try {
      return read(parser.currentToken());
    } catch (JacksonException e) {
      throw translate(e);
    }
  }

  /** Says that the values read so far were let go, so that they count against no limit. */
  public void forget() {
    values = 0;
    chars = 0;
  }

  /** Passes over the value that starts at the current token. */
  public void skip() {
    try {
      parser.skipChildren();
    } catch (JacksonException e) {
      throw translate(e);
    }
  }

  public void expectEnd() {
    try {
      if (parser.nextToken() != null) {
        throw malformed("there is more after the JSON value");
      }
    } catch (JacksonException e) {
      throw translate(e);
    }
  }

  /** The error for a name that an object already has. */
  public MalformedJsonException repeated(String name) {
    return malformed("the member \"" + name + "\" is repeated");
  }

  private Json read(JsonToken token) {
    if (++values > MAX_VALUES || chars > MAX_CHARS) {
      throw malformed("it is over the limit of 1,000,000 values or 32 Mi characters");
    }
    return switch (token) {
      case START_OBJECT -> readObject();
      case START_ARRAY -> readArray();
      case VALUE_STRING -> new Json.Text(counted(parser.getString()));
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? new Json.Numeral(counted(parser.getString()))
              : new Json.Whole(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> new Json.Numeral(counted(parser.getString()));
      case VALUE_TRUE -> Json.TRUE;
      case VALUE_FALSE -> Json.FALSE;
      default -> Json.NULL;
    };
  }

  private String counted(String text) {
    chars += text.length();
    return text;
  }

  private Json readArray() {
    List<Json> items = new ArrayList<>();
    for (JsonToken token = next(); token != JsonToken.END_ARRAY; token = next()) {
      items.add(read(token));
    }
    return new Json.Array(items);
  }

  /** Members that arrive out of order go through a tree, so a large object is never quadratic. */
  private Json readObject() {
    JsonObject object = new JsonObject();
    // An empty object weighs as much as several scalars.
    values += 2;
    Map<String, Json> unsorted = null;
    Skim outer = skim;
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      JsonToken token = next();
      Skim.Treatment treatment = outer.of(counted(name));
      if (treatment == Skim.Treatment.KEEP_WHOLE) {
        skim = Skim.NOTHING;
      }
      if (treatment == Skim.Treatment.SKIP) {
        parser.skipChildren();
      } else if (unsorted == null && object.sortsLast(name)) {
        object.insert(object.size(), name, read(token));
      } else if (object.get(name).exists() || (unsorted != null && unsorted.containsKey(name))) {
        throw repeated(name);
      } else if (unsorted == null && object.size() < 64) {
        reordered = true;
        object.put(name, read(token));
      } else {
        reordered = true;
        unsorted = unsorted == null ? new TreeMap<>(JsonObject.CODE_POINT_ORDER) : unsorted;
        unsorted.put(name, read(token));
      }
      if (treatment == Skim.Treatment.KEEP_WHOLE) {
        skim = outer;
      }
    }
    if (unsorted == null) {
      return object;
    }
    object.forEach(unsorted::put);
    JsonObject sorted = new JsonObject();
    unsorted.forEach(sorted::put);
    return sorted;
  }

  private RuntimeException translate(JacksonException e) {
    if (e.getCause() instanceof CharacterCodingException) {
      return notUtf8();
    }
    if (e.getCause() instanceof IOException cause) {
      return new UncheckedIOException(cause);
    }
    String reason = String.valueOf(e.getOriginalMessage());
    return malformed(
        reason.contains("0xfeff")
            ? "it starts with a byte-order mark"
            : PARSER_JARGON.matcher(reason).replaceAll(""));
  }

  private MalformedJsonException malformed(String reason) {
    TokenStreamLocation at = parser.currentLocation();
    String line = at.getLineNr() > 1 ? "line " + at.getLineNr() + ", " : "";
    return new MalformedJsonException(reason + " (" + line + "column " + at.getColumnNr() + ")");
  }

  private static MalformedJsonException notUtf8() {
    return new MalformedJsonException("its bytes are not UTF-8");
  }

  @Override
  public void close() {
    parser.close();
  }
}
