package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Bytes;
import dev.docket.ledger.json.JsonReader;
import java.util.Arrays;
import tools.jackson.core.JsonParser;

/**
 * A JSON text with its long strings emptied. A request is nearly all prompt, which need not be
 * read, and a parser steps through it a byte at a time; this finds the closing quotes eight bytes
 * at a time, and leaves the grammar of what remains to the parser.
 */
final class Skeleton {
  /** Longer than any name or value that metering looks at. */
  private static final int LONG_STRING = 256;

  private byte[] kept = new byte[512];
  private int length;

  /** For each emptied string: where it was in the skeleton, and where the original goes on. */
  private int[] cuts = new int[16];

  private int cutCount;
  private int nextCut;
  private int shift;

  Skeleton(byte[] bytes, int offset, int count) {
    int limit = offset + count;
    int copied = offset;
    shift = offset;
    for (int open = Bytes.indexOf(bytes, '"', offset, limit); open < limit; ) {
      int close = Bytes.closingQuote(bytes, open, limit);
      if (close - open > LONG_STRING) {
        keep(bytes, copied, open + 1);
        copied = close;
        cuts = cutCount == cuts.length ? Arrays.copyOf(cuts, cutCount * 2) : cuts;
        cuts[cutCount++] = length;
        cuts[cutCount++] = close;
      }
      open = Bytes.indexOf(bytes, '"', close + 1, limit);
    }
    keep(bytes, copied, limit);
  }

  JsonParser tokens() {
    return JsonReader.tokens(kept, 0, length);
  }

  /**
   * Where a position of the skeleton lies in the original. Positions must be asked for in order.
   */
  int original(int position) {
    for (; nextCut < cutCount && cuts[nextCut] <= position; nextCut += 2) {
      shift = cuts[nextCut + 1] - cuts[nextCut];
    }
    return position + shift;
  }

  private void keep(byte[] bytes, int from, int to) {
    if (length + to - from > kept.length) {
      kept = Arrays.copyOf(kept, Math.max(kept.length * 2, length + to - from));
    }
    System.arraycopy(bytes, from, kept, length, to - from);
    length += to - from;
  }
}
