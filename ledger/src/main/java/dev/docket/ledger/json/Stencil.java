package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A parsed text through which to read others like it. The events of a model's stream are the same
 * bytes but for a word and perhaps a counter, so comparing them and reading only what differs is
 * several times quicker than parsing each. The values share their unchanged parts, and so must not
 * be modified.
 */
public final class Stencil {
  /** Larger texts are few, and unlike each other. */
  public static final int MOST_BYTES = 4096;

  private static final int MOST_DIGITS = 18;

  private final byte[] text;
  private final Json value;
  private final List<Hole> holes = new ArrayList<>();

  /**
   * Where a string or a count lies in the text.
   *
   * @param path its position at each level of the value; null if the value leaves it out
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Hole(int start, int end, int @Nullable [] path) {}

  /**
   * Cuts a stencil from well-formed JSON.
   *
   * @param value what {@link JsonReader#skim} made of it
   */
  public Stencil(byte[] bytes, int offset, int length, Json value) {
    this.text = Arrays.copyOfRange(bytes, offset, offset + length);
    this.value = value;
    try (JsonParser parser = JsonReader.tokens(text, 0, length)) {
      parser.nextToken();
      findHoles(parser, value, new int[0]);
    }
  }

  private void findHoles(JsonParser parser, Json node, int[] path) {
    if (!parser.currentToken().isStructStart()) {
      int start = (int) parser.currentTokenLocation().getByteOffset();
      int end = endOfScalar(text, start, text.length);
      if (end > start && parser.currentToken() != JsonToken.VALUE_NUMBER_FLOAT) {
        holes.add(new Hole(start, end, node.exists() ? path : null));
      }
      return;
    }
    for (int item = 0; !parser.nextToken().isStructEnd(); item++) {
      int index = item;
      Json child = item < node.items().size() ? node.items().get(item) : Json.ABSENT;
      if (parser.currentToken() == JsonToken.PROPERTY_NAME) {
        index = node instanceof JsonObject object ? object.search(parser.currentName()) : -1;
        child = node.get(parser.currentName());
        parser.nextToken();
      }
      int[] deeper = Arrays.copyOf(path, path.length + 1);
      deeper[path.length] = index;
      findHoles(parser, child, deeper);
    }
  }

  /**
   * What the same skim would make of another text, or null if that differs in more than its strings
   * and counts, or is malformed.
   */
  public @Nullable Json read(byte[] bytes, int offset, int length) {
    if (length > MOST_BYTES) {
      return null;
    }
    Json result = value;
    int limit = offset + length;
    int ours = 0;
    int theirs = offset;
    int next = 0;
    while (true) {
      int alike = Arrays.mismatch(text, ours, text.length, bytes, theirs, limit);
      if (alike < 0) {
        return result;
      }
      while (next < holes.size() && holes.get(next).end() < ours + alike) {
        next++;
      }
      if (next == holes.size() || holes.get(next).start() > ours + alike) {
        return null;
      }
      Hole hole = holes.get(next++);
      int start = theirs + hole.start() - ours;
      ours = hole.end();
      theirs = endOfScalar(bytes, start, limit);
      Json scalar = theirs == start ? null : scalar(bytes, start, theirs);
      if (scalar == null) {
        return null;
      }
      result = hole.path() == null ? result : replace(result, hole.path(), 0, scalar);
    }
  }

  /** Where a string or a run of digits ends; where it would start, if there is none. */
  private static int endOfScalar(byte[] bytes, int start, int limit) {
    if (start < limit && bytes[start] == '"') {
      int close = Bytes.closingQuote(bytes, start, limit);
      return close < limit ? close + 1 : start;
    }
    int end = start;
    while (end < limit && bytes[end] >= '0' && bytes[end] <= '9') {
      end++;
    }
    return end;
  }

  /** Anything that is not simply its own bytes is left to the parser. */
  private static @Nullable Json scalar(byte[] bytes, int start, int end) {
    if (bytes[start] == '"' && isPlain(bytes, start, end)) {
      return new Json.Text(new String(bytes, start + 1, end - start - 2, ISO_8859_1));
    }
    if (bytes[start] > '0' && end - start <= MOST_DIGITS) {
      return new Json.Whole(Long.parseLong(new String(bytes, start, end - start, ISO_8859_1)));
    }
    try {
      return JsonReader.skim(bytes, start, end - start, Skim.NOTHING);
    } catch (MalformedJsonException e) {
      return null;
    }
  }

  private static boolean isPlain(byte[] bytes, int from, int limit) {
    for (int at = from; at < limit; at++) {
      if (bytes[at] < ' ' || bytes[at] == '\\') {
        return false;
      }
    }
    return true;
  }

  private static Json replace(Json node, int[] path, int depth, Json scalar) {
    if (depth == path.length) {
      return scalar;
    }
    int index = path[depth];
    if (node instanceof JsonObject object) {
      return object.with(index, replace(object.value(index), path, depth + 1, scalar));
    }
    List<Json> items = new ArrayList<>(node.items());
    items.set(index, replace(items.get(index), path, depth + 1, scalar));
    return new Json.Array(items);
  }
}
