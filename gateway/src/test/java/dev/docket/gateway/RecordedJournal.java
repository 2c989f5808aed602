package dev.docket.gateway;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.price.Tariff;
import java.util.ArrayList;
import java.util.List;

/** A journal that keeps the types of the events. */
public final class RecordedJournal implements Journal {
  public final List<String> types = new ArrayList<>();

  @Override
  public Position append(Event event) {
    types.add(event.type());
    return new Position(types.size(), "");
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
    return types.size();
  }

  @Override
  public long bytes() {
    return 0;
  }
}
