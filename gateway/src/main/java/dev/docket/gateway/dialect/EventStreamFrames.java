package dev.docket.gateway.dialect;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** AWS's binary event stream. Each message starts with its own length and its headers' length. */
final class EventStreamFrames extends Frames {
  private static final int PRELUDE = 12;
  private static final int CHECKSUM = 4;

  private boolean lost;

  EventStreamFrames(Consumer<Frame> sink) {
    super(sink);
  }

  @Override
  void scan() {
    while (!lost && filled - start >= PRELUDE) {
      ByteBuffer prelude = ByteBuffer.wrap(buffer, start, PRELUDE);
      int total = prelude.getInt();
      int headers = prelude.getInt();
      lost =
          headers < 0
              || total < 0
              || total > MAX_EVENT_BYTES
              || total - PRELUDE - CHECKSUM < headers;
      if (lost || filled - start < total) {
        break;
      }
      emit(start + total, buffer, start + PRELUDE + headers, total - PRELUDE - CHECKSUM - headers);
    }
    if (lost) {
      start = filled;
    }
  }
}
