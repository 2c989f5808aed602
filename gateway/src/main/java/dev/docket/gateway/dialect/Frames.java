package dev.docket.gateway.dialect;

import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a body into events, wherever its reads happen to end, and keeps only the unfinished one. */
public abstract class Frames {
  /** An event larger than this is passed over. */
  public static final int MAX_EVENT_BYTES = 128 << 20;

  private static final byte[] EMPTY = new byte[0];

  private final Consumer<Frame> sink;
  byte[] buffer = EMPTY;
  int filled;

  /** Where the unfinished event starts, and how far it has been looked at. */
  int start;

  int scanned;

  /**
   * One event, valid only while it is being handled: its payload, and its bytes as they came. A
   * payload length of -1 marks the late last byte of the event before.
   */
  @SuppressWarnings("ArrayRecordComponent") // Views of a shared buffer, never compared or kept.
  public record Frame(
      byte[] payload,
      int payloadOffset,
      int payloadLength,
      byte[] raw,
      int rawOffset,
      int rawLength) {
    boolean payloadIs(byte[] bytes) {
      return payloadLength == bytes.length
          && Arrays.equals(
              payload, payloadOffset, payloadOffset + payloadLength, bytes, 0, bytes.length);
    }

    public void copyTo(ByteSink out) {
      out.accept(raw, rawOffset, rawLength);
    }
  }

  Frames(Consumer<Frame> sink) {
    this.sink = sink;
  }

  public final void feed(byte[] bytes, int offset, int length) {
    if (filled - start > MAX_EVENT_BYTES) {
      emit(filled, EMPTY, 0, 0);
    }
    if (start == filled) {
      // Nothing is unfinished, so the events are read where they lie.
      byte[] own = buffer;
      buffer = bytes;
      start = offset;
      scanned = offset;
      filled = offset + length;
      try {
        scan();
      } finally {
        moveTo(filled - start > own.length ? new byte[(filled - start) * 2] : own);
      }
      return;
    }
    if (filled + length > buffer.length) {
      int kept = filled - start;
      moveTo(kept + length > buffer.length / 2 ? new byte[kept * 2 + length] : buffer);
    }
    System.arraycopy(bytes, offset, buffer, filled, length);
    filled += length;
    scan();
  }

  private void moveTo(byte[] target) {
    System.arraycopy(buffer, start, target, 0, filled - start);
    buffer = target;
    scanned -= start;
    filled -= start;
    start = 0;
  }

  /** Emits the events that are whole. */
  abstract void scan();

  /** Deals with what is left when the body ends. */
  public void finish() {
    emit(filled, buffer, start, filled - start);
  }

  /** Emits the event that runs from {@code start} to {@code end}. */
  void emit(int end, byte[] payload, int offset, int length) {
    Frame frame = new Frame(payload, offset, length, buffer, start, end - start);
    start = end;
    scanned = end;
    sink.accept(frame);
  }
}
