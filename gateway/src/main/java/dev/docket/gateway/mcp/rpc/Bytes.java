package dev.docket.gateway.mcp.rpc;

import io.netty.util.internal.SWARUtil;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches eight bytes at a time, since every message is searched several times. */
final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  /**
   * The first place from a start that holds either ASCII character; the length or more if none
   * does.
   */
  static int find(byte[] bytes, int from, char one, char other) {
    long ones = SWARUtil.compilePattern((byte) one);
    long others = SWARUtil.compilePattern((byte) other);
    int at = from;
    for (; at < bytes.length - 7; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      if ((SWARUtil.applyPattern(word, ones) | SWARUtil.applyPattern(word, others)) != 0) {
        break;
      }
    }
    while (at < bytes.length && bytes[at] != one && bytes[at] != other) {
      at++;
    }
    return at;
  }
}
