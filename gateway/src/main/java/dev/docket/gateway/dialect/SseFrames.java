package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.ledger.json.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Server-sent events. A payload is the event's data lines, joined. */
public final class SseFrames extends Frames {
  private static final byte[] DATA = "data:".getBytes(US_ASCII);

  private int lineLength;
  private boolean afterReturn;

  public SseFrames(Consumer<Frame> sink) {
    super(sink);
  }

  @Override
  void scan() {
    byte[] bytes = buffer;
    int at = scanned;
    while (at < filled) {
      int text = at;
      at = endOfLine(bytes, at, filled);
      lineLength += at - text;
      afterReturn &= at == text;
      if (at == filled) {
        break;
      }
      byte terminator = bytes[at++];
      boolean secondHalf = afterReturn && terminator == '\n';
      afterReturn = terminator == '\r';
      if (secondHalf && at - 1 == start) {
        // The line feed of the last event's CRLF, which came in a later read.
        emit(at, bytes, 0, -1);
      } else if (!secondHalf && lineLength == 0) {
        if (afterReturn && at < filled && bytes[at] == '\n') {
          afterReturn = false;
          at++;
        }
        dispatch(at);
      }
      lineLength = 0;
    }
    scanned = at;
  }

  private static int endOfLine(byte[] bytes, int from, int limit) {
    return Bytes.indexOfEither(bytes, '\n', '\r', from, limit);
  }

  @Override
  public void finish() {
    dispatch(filled);
  }

  private void dispatch(int end) {
    byte[] payload = buffer;
    int offset = 0;
    int length = 0;
    ByteArrayOutputStream joined = null;
    for (int line = start, stop; line < end; line = stop + 1) {
      stop = endOfLine(buffer, line, end);
      if (stop - line >= DATA.length
          && Arrays.equals(buffer, line, line + DATA.length, DATA, 0, DATA.length)) {
        int value =
            line
                + DATA.length
                + (stop - line > DATA.length && buffer[line + DATA.length] == ' ' ? 1 : 0);
        if (length == 0) {
          offset = value;
          length = stop - value;
          continue;
        }
        if (joined == null) {
          joined = new ByteArrayOutputStream();
          joined.write(buffer, offset, length);
        }
        joined.write('\n');
        joined.write(buffer, value, stop - value);
      }
    }
    if (joined != null) {
      payload = joined.toByteArray();
      offset = 0;
      length = payload.length;
    }
    emit(end, payload, offset, length);
  }
}
