package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.ledger.json.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Server-sent events. A payload is the event's data lines, joined. */
public final class SseFrames extends Frames {
  private static final byte[] DATA = "data:".getBytes(US_ASCII);

  private int lineLength;
  private boolean afterReturn;

  /** The unfinished event's first data line, counted from the event's start. */
  private int dataOffset;

  private int dataLength;
  private @Nullable ByteArrayOutputStream joined;

  public SseFrames(Consumer<Frame> sink) {
    super(sink);
  }

  @Override
  void scan() {
    byte[] bytes = buffer;
    int at = scanned;
    while (at < filled) {
      int text = at;
      at = Bytes.indexOfEither(bytes, '\n', '\r', at, filled);
      lineLength += at - text;
      afterReturn &= at == text;
      if (at == filled) {
        break;
      }
      endLine(at);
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

  @Override
  public void finish() {
    endLine(filled);
    dispatch(filled);
  }

  private void endLine(int stop) {
    int line = Math.max(start, stop - lineLength);
    int value = line + DATA.length;
    if (value > stop || !Arrays.equals(buffer, line, value, DATA, 0, DATA.length)) {
      return;
    }
    value += value < stop && buffer[value] == ' ' ? 1 : 0;
    if (dataLength == 0) {
      dataOffset = value - start;
      dataLength = stop - value;
      return;
    }
    if (joined == null) {
      joined = new ByteArrayOutputStream();
      joined.write(buffer, start + dataOffset, dataLength);
    }
    joined.write('\n');
    joined.write(buffer, value, stop - value);
  }

  private void dispatch(int end) {
    if (joined == null) {
      emit(end, buffer, start + dataOffset, dataLength);
    } else {
      emit(end, joined.toByteArray(), 0, joined.size());
    }
  }

  @Override
  void emit(int end, byte[] payload, int offset, int length) {
    dataOffset = 0;
    dataLength = 0;
    joined = null;
    super.emit(end, payload, offset, length);
  }
}
