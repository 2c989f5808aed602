package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Bytes;
import java.util.function.Consumer;

/** Outermost JSON objects: a whole answer, the lines of a stream, or the elements of an array. */
final class JsonFrames extends Frames {
  private int depth;
  private boolean inString;
  private boolean escaped;

  JsonFrames(Consumer<Frame> sink) {
    super(sink);
  }

  @Override
  void scan() {
    for (int at = scanned; at < filled; at++) {
      if (inString && !escaped) {
        // The last byte is looked at in any case, so that the loop has one.
        at = Bytes.indexOfEither(buffer, '"', '\\', at, filled - 1);
      }
      byte b = buffer[at];
      if (inString) {
        inString = escaped || b != '"';
        escaped = !escaped && b == '\\';
      } else if (depth == 0 && b != '{') {
        start = at + 1;
      } else if (b == '"') {
        inString = true;
      } else if (b == '{') {
        depth++;
      } else if (b == '}' && --depth == 0) {
        emit(at + 1, buffer, start, at + 1 - start);
      }
    }
    scanned = filled;
  }
}
