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
    int at = from;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at) ^ (wanted * ONES);
      long zeroBytes = ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
      if (zeroBytes != 0) {
        return at + Long.numberOfTrailingZeros(zeroBytes) / Byte.SIZE;
      }
    }
    while (at < limit && bytes[at] != wanted) {
      at++;
    }
    return Math.min(at, limit);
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
