package dev.docket.gateway.server;

/** Bounds the request bodies in memory, which wait there for admission and for the upstream. */
final class BodyMemory {
  static final int MOST_FOR_ONE = 64 << 20;

  private static final long MOST_FOR_ALL = 256L << 20;

  private long held;

  boolean take(int bytes) {
    boolean fits = held + bytes <= MOST_FOR_ALL;
    held += fits ? bytes : 0;
    return fits;
  }

  long held() {
    return held;
  }

  void give(int bytes) {
    held -= bytes;
  }
}
