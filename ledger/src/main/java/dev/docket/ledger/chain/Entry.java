package dev.docket.ledger.chain;

import dev.docket.ledger.json.Json;

/**
 * An event as it was read back.
 *
 * @param seq its position in the file
 * @param hash recomputed from its content, whatever the line states
 */
public record Entry(long seq, String ts, String type, Json data, String hash) {
  public boolean is(String wanted) {
    return type.equals(wanted);
  }
}
