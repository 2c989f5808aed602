package dev.docket.ledger.event;

import dev.docket.ledger.json.JsonObject;

/** Something to record. The ledger adds its position, time and hashes. */
public interface Event {
  String type();

  /** Its content, which must have a canonical form and hold no secret. */
  JsonObject data();
}
