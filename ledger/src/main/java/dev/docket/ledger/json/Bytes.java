package dev.docket.ledger.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time, which the JDK offers only for strings. */
public final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f * ONES;

  private Bytes() {}

  /** The position of the next such ASCII character, or the limit. */
  public static int indexOf(byte[] bytes, char wanted, int from, int limit) {
    return indexOfEither(bytes, wanted, wanted, from, limit);
  }

  public static int indexOfEither(byte[] bytes, char one, char other, int from, int limit) {
    int at = from;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long found = places(word, one) | places(word, other);
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (at < limit && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return Math.min(at, limit);
  }

  /** The position of the quote that ends the JSON string opened at a position, or the limit. */
  public static int closingQuote(byte[] bytes, int open, int limit) {
    int quote = likelyClose(bytes, open + 1, limit);
    while (quote < limit && isEscaped(bytes, quote)) {
      quote = likelyClose(bytes, quote + 1, limit);
    }
    return quote;
  }

  /** The next quote, but for most of those after a lone backslash, of which source code is full. */
  private static int likelyClose(byte[] bytes, int from, int limit) {
    int at = from;
    long earlier = 0;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      long backslashes = places(word, '\\');
      long afterOne = backslashes << 8 | earlier >>> 56;
      long afterTwo = backslashes << 16 | earlier >>> 48;
      long quotes = places(word, '"') & (~afterOne | afterTwo);
      if (quotes != 0) {
        return at + Long.numberOfTrailingZeros(quotes) / Byte.SIZE;
      }
      earlier = backslashes;
    }
    return indexOf(bytes, '"', at, limit);
  }

  private static boolean isEscaped(byte[] bytes, int quote) {
    int at = quote - 1;
    while (bytes[at] == '\\') {
      at--;
    }
    return (quote - at) % 2 == 0;
  }

  /** The high bit of each byte of a word that is the wanted one. */
  private static long places(long word, char wanted) {
    return (~LOW_BITS - ((word & LOW_BITS) ^ (wanted * ONES))) & (~word & ~LOW_BITS);
  }

  static boolean isAscii(byte[] bytes, int from, int limit) {
    long seen = 0;
    int at = from;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      seen |= (long) LONGS.get(bytes, at);
    }
    for (; at < limit; at++) {
      seen |= bytes[at];
    }
    return (seen & ~LOW_BITS) == 0;
  }
}
