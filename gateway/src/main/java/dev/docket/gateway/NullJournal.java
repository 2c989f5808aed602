package dev.docket.gateway;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.price.Tariff;

/** Spells and hashes each event as a ledger would, and keeps nothing. */
class NullJournal implements Journal {
  @Override
  public Position append(Event event) {
    return new Position(0, Canonical.digest(event.data()));
  }

  @Override
  public long tariffId(Tariff tariff) {
    return 0;
  }

  @Override
  public void flush() {}

  @Override
  public void sync() {}

  @Override
  public long events() {
    return 0;
  }

  @Override
  public long bytes() {
    return 0;
  }
}
