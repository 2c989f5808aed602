package dev.docket.ledger.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.HexFormat;

/** A growing buffer of canonical JSON: UTF-8, sorted members, no blanks, integers only. */
public final class Canonical {
  private static final int INITIAL = 1024;
  private static final int RETAINED = 1 << 20;

  private byte[] bytes = new byte[INITIAL];
  private int length;

  /** The canonical bytes of a value. */
  public static byte[] of(Json value) {
    Canonical form = new Canonical().value(value);
    return Arrays.copyOf(form.bytes, form.length);
  }

  /** The hex SHA-256 of a value's canonical bytes. */
  public static String digest(Json value) {
    return Sha256.hex(of(value));
  }

  /**
   * The length of a value's canonical form if its text is all ASCII that needs no escape, and
   * otherwise less. A number that is not a plain {@code long} counts as nothing.
   */
  public static int plainLength(Json value) {
    if (value instanceof Json.Text text) {
      return text.value().length() + 2;
    } else if (value instanceof Json.Whole whole) {
      int length = whole.value() < 0 ? 2 : 1;
      for (long rest = whole.value() / 10; rest != 0; rest /= 10) {
        length++;
      }
      return length;
    } else if (value instanceof JsonObject object) {
      int length = Math.max(2, object.size() + 1);
      for (int i = 0; i < object.size(); i++) {
        length += object.name(i).length() + 3 + plainLength(object.value(i));
      }
      return length;
    } else if (value instanceof Json.Array array) {
      int length = Math.max(2, array.values().size() + 1);
      for (Json item : array.values()) {
        length += plainLength(item);
      }
      return length;
    }
    return value instanceof Json.Numeral ? 0 : value.equals(Json.FALSE) ? 5 : 4;
  }

  /** The buffer itself, valid up to {@link #length} and until the next change. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  @CanIgnoreReturnValue
  public Canonical clear() {
    length = 0;
    if (bytes.length > RETAINED) {
      bytes = new byte[INITIAL];
    }
    return this;
  }

  @CanIgnoreReturnValue
  public Canonical raw(byte[] source, int offset, int count) {
    reserve(count);
    System.arraycopy(source, offset, bytes, length, count);
    length += count;
    return this;
  }

  /** Appends ASCII that is already canonical. */
  @CanIgnoreReturnValue
  public Canonical raw(String ascii) {
    byte[] encoded = ascii.getBytes(ISO_8859_1);
    return raw(encoded, 0, encoded.length);
  }

  /**
   * Appends a value.
   *
   * @throws MalformedJsonException for a fraction or an unpaired surrogate
   */
  @CanIgnoreReturnValue
  public Canonical value(Json value) {
    if (value instanceof Json.Text text) {
      string(text.value());
    } else if (value instanceof Json.Whole whole) {
      raw(Long.toString(whole.value()));
    } else if (value instanceof JsonObject object) {
      put('{');
      for (int i = 0; i < object.size(); i++) {
        if (i > 0) {
          put(',');
        }
        string(object.name(i));
        put(':');
        value(object.value(i));
      }
      put('}');
    } else if (value instanceof Json.Array array) {
      put('[');
      int start = length;
      for (Json item : array.values()) {
        if (length > start) {
          put(',');
        }
        value(item);
      }
      put(']');
    } else if (value instanceof Json.Numeral numeral) {
      BigInteger whole = numeral.whole();
      if (whole == null) {
        throw new MalformedJsonException(
            "the fraction " + numeral.spelling() + " has no canonical form");
      }
      raw(whole.toString());
    } else {
      raw(value.isNothing() ? "null" : value.isTrue() ? "true" : "false");
    }
    return this;
  }

  private void string(String text) {
    int count = text.length();
    reserve(count + 2);
    byte[] out = bytes;
    int at = length;
    out[at++] = '"';
    int plain = 0;
    for (; plain < count; plain++) {
      char c = text.charAt(plain);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        break;
      }
      out[at + plain] = (byte) c;
    }
    length = at + plain;
    if (plain < count) {
      escape(text.substring(plain));
    }
    put('"');
  }

  private void escape(String text) {
    ByteBuffer encoded;
    try {
      encoded = UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
    } catch (CharacterCodingException e) {
      throw new MalformedJsonException("an unpaired surrogate has no canonical form");
    }
    while (encoded.hasRemaining()) {
      int b = encoded.get() & 0xff;
      int known = b < ' ' || b == '"' || b == '\\' ? "\"\\\b\t\n\f\r".indexOf(b) : -1;
      if (known >= 0) {
        put('\\');
        put("\"\\btnfr".charAt(known));
      } else if (b < ' ') {
        raw("\\u00" + HexFormat.of().toHexDigits((byte) b));
      } else {
        put(b);
      }
    }
  }

  private void put(int b) {
    reserve(1);
    bytes[length++] = (byte) b;
  }

  private void reserve(int count) {
    if (bytes.length - length < count) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, length + count));
    }
  }
}
