package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.json.Skim;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A request's body after one pass over it: where its top-level members lie, and whether its size
 * bounds its input. Nothing else is parsed unless it is asked for. The bytes are borrowed.
 */
public final class RequestBody {
  /** Members that differ between otherwise identical requests. */
  private static final Set<String> VOLATILE =
      Set.of("metadata", "request_id", "idempotency_key", "stream", "stream_options", "user");

  private static final Set<String> REFERS_AT_TOP =
      Set.of(
          "previous_response_id",
          "conversation",
          "previous_interaction_id",
          "cachedContent",
          "cached_content",
          "container",
          "agent");
  private static final Set<String> HOSTED_AT_TOP =
      Set.of("web_search_options", "mcp_servers", "search_parameters", "plugins");
  private static final Set<String> REFERS_WITHIN =
      Set.of(
          "url",
          "uri",
          "image_url",
          "file_id",
          "file_url",
          "file_data",
          "fileUri",
          "file_uri",
          "media_type",
          "mimeType",
          "mime_type",
          "bytes");
  private static final Pattern HOSTED_TOOL =
      Pattern.compile(
          "(?:web_?search|web_fetch|x_search|file_?search|code_?(?:interpreter|execution)|image_generation|mcp|advisor|google_?(?:search|maps)|url_?context|retrieval).*",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern FORM_MODEL =
      Pattern.compile("name=\"?model\"?\r\n(?:[^\r\n]+\r\n)*+\r\n([^\r\n]{1,256})\r\n");

  private final byte[] bytes;
  private final int offset;
  private final int length;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private boolean json;
  private boolean refersElsewhere;
  private boolean hostedTools;
  private @Nullable String repeated;
  private int close;

  /** A member's bytes run from its name to the start of whatever follows it. */
  private static final class Member {
    int nameStart;
    int valueStart;
    int end;
    @Nullable Json value;
  }

  public RequestBody(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
    Skeleton skeleton = new Skeleton(bytes, offset, length);
    try (JsonParser parser = skeleton.tokens()) {
      json =
          parser.nextToken() == JsonToken.START_OBJECT
              && scan(
                  parser,
                  () -> skeleton.original((int) parser.currentTokenLocation().getByteOffset()));
    } catch (JacksonException e) {
      json = false;
    }
    if (!json) {
      members.clear();
      refersElsewhere = true;
    }
  }

  private boolean scan(JsonParser parser, IntSupplier position) {
    Member last = new Member();
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String name = parser.currentName();
      Member member = new Member();
      member.nameStart = last.end = position.getAsInt();
      JsonToken token = parser.nextToken();
      member.valueStart = position.getAsInt();
      if (token.isStructStart()) {
        scanWithin(parser, name.equals("tools"));
      } else if (name.equals("model") && token == JsonToken.VALUE_STRING) {
        // An empty one may have been a long one, which is read from the body when it is asked for.
        member.value = parser.getString().isEmpty() ? null : Json.of(parser.getString());
      } else if (token == JsonToken.VALUE_NUMBER_INT
          && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
        member.value = Json.of(parser.getLongValue());
      }
      if (token != JsonToken.VALUE_NULL) {
        refersElsewhere |=
            REFERS_AT_TOP.contains(name)
                || (name.equals("prompt") && token == JsonToken.START_OBJECT);
        hostedTools |= HOSTED_AT_TOP.contains(name);
      }
      if (members.put(name, member) != null) {
        repeated = name;
      }
      last = member;
    }
    close = last.end = position.getAsInt();
    return parser.nextToken() == null;
  }

  private void scanWithin(JsonParser parser, boolean tools) {
    for (int depth = 1; depth > 0; ) {
      JsonToken token = parser.nextToken();
      boolean describesTool = tools && depth == 2;
      if (token.isStructStart()) {
        depth++;
      } else if (token.isStructEnd()) {
        depth--;
      } else if (describesTool && token == JsonToken.PROPERTY_NAME) {
        hostedTools |= HOSTED_TOOL.matcher(parser.currentName()).matches();
      } else if (describesTool
          && token == JsonToken.VALUE_STRING
          && "type".equals(parser.currentName())) {
        hostedTools |= HOSTED_TOOL.matcher(parser.getString()).matches();
      } else if (!tools && token == JsonToken.VALUE_STRING && parser.currentName() != null) {
        refersElsewhere |= REFERS_WITHIN.contains(parser.currentName());
      }
    }
  }

  public int length() {
    return length;
  }

  public boolean isJson() {
    return json;
  }

  /**
   * A top-level name that occurs twice, so that Docket and the provider may read it differently.
   */
  public @Nullable String repeated() {
    return repeated;
  }

  /** Whether it brings in input that its own size does not bound: stored state, files or media. */
  public boolean refersElsewhere() {
    return refersElsewhere;
  }

  /** Whether it lets the provider run tools, which add input, model passes and fees. */
  public boolean usesHostedTools() {
    return hostedTools;
  }

  /** The model that it names, as JSON or as a form field. */
  public @Nullable String model() {
    if (json) {
      return member("model").text();
    }
    Matcher field = FORM_MODEL.matcher(new String(bytes, offset, length, ISO_8859_1));
    return field.find() ? field.group(1) : null;
  }

  /** The value at a dotted path; absent if it is missing or unreadable. */
  public Json member(String path) {
    int dot = path.lastIndexOf('.');
    if (dot >= 0) {
      return member(path.substring(0, dot)).get(path.substring(dot + 1));
    }
    Member member = members.get(path);
    if (member == null) {
      return Json.ABSENT;
    }
    if (member.value == null) {
      try {
        member.value =
            JsonReader.skim(
                bytes, member.valueStart, valueEnd(member) - member.valueStart, Skim.NOTHING);
      } catch (MalformedJsonException e) {
        member.value = Json.ABSENT;
      }
    }
    return member.value;
  }

  private int valueEnd(Member member) {
    int end = member.end;
    while (bytes[end - 1] == ',' || (bytes[end - 1] >= 0 && bytes[end - 1] <= ' ')) {
      end--;
    }
    return end;
  }

  /** Its bytes with values set at dotted paths. Every other top-level member keeps its bytes. */
  public ByteBuffer with(Map<String, Json> changes) {
    byte[] edited = null;
    for (Map.Entry<String, Json> change : changes.entrySet()) {
      RequestBody before = edited == null ? this : new RequestBody(edited, 0, edited.length);
      edited = before.with(change.getKey(), change.getValue());
    }
    return edited == null ? bytes() : ByteBuffer.wrap(edited);
  }

  private byte[] with(String path, Json value) {
    int dot = path.lastIndexOf('.');
    if (dot >= 0) {
      String outer = path.substring(0, dot);
      return with(outer, Json.object().putAll(member(outer)).put(path.substring(dot + 1), value));
    }
    Member member = members.get(path);
    String text =
        (member != null ? "" : (members.isEmpty() ? "\"" : ",\"") + path + "\":")
            + JsonText.compact(value);
    int from = member == null ? close : member.valueStart;
    int to = member == null ? close : valueEnd(member);
    ByteBuffer edited = ByteBuffer.allocate(length - (to - from) + text.length());
    edited
        .put(bytes, offset, from - offset)
        .put(text.getBytes(US_ASCII))
        .put(bytes, to, offset + length - to);
    return edited.array();
  }

  /**
   * All of it, as a value.
   *
   * @throws MalformedJsonException if it is not strictly JSON
   */
  public Json parse() {
    return JsonReader.parse(bytes, offset, length);
  }

  public ByteBuffer bytes() {
    return ByteBuffer.wrap(bytes, offset, length);
  }

  /** Its text, up to a number of bytes. */
  public String text(int limit) {
    return new String(bytes, offset, Math.min(length, limit), UTF_8);
  }

  public String sha256() {
    return Sha256.spell(Sha256.of(bytes, offset, length));
  }

  /**
   * Sixteen hex digits that are equal for requests that differ only in volatile members. It serves
   * to spot loops, not as evidence, so a checksum of each half does in place of a second SHA-256
   * pass.
   */
  public String fingerprint(String path) {
    Checksum front = new CRC32C();
    Checksum back = new CRC32C();
    front.update(path.getBytes(UTF_8));
    if (!json) {
      sumHalves(offset, offset + length, front, back);
    }
    members.forEach(
        (name, member) -> {
          if (!VOLATILE.contains(name)) {
            sumHalves(member.nameStart, valueEnd(member), front, back);
          }
        });
    return HexFormat.of().toHexDigits(front.getValue() << 32 | back.getValue());
  }

  private void sumHalves(int from, int to, Checksum front, Checksum back) {
    int half = (to - from) / 2;
    front.update(bytes, from, half);
    back.update(bytes, from + half, to - from - half);
  }
}
