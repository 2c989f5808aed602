package dev.docket.ledger.receipt;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** The rows of a receipt in any layout, found by parsing it from the start. */
final class ParsedRows implements ReceiptFile.Rows {
  private final JsonReader reader;
  private boolean more;

  ParsedRows(HeldFile receipt, boolean hasRows) {
    reader = JsonReader.open(receipt.stream());
    more = hasRows;
    if (more) {
      reader.next();
      enter("appendix");
      enter("usage");
    }
  }

  private void enter(String member) {
    while (true) {
      reader.next();
      boolean found = reader.name().equals(member);
      reader.next();
      if (found) {
        return;
      }
      reader.skip();
    }
  }

  @Override
  public @Nullable Json next() {
    more = more && reader.next() != JsonToken.END_ARRAY;
    reader.forget();
    return more ? reader.value() : null;
  }

  @Override
  public void close() {
    reader.close();
  }
}
