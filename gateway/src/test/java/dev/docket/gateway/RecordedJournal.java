package dev.docket.gateway;

import dev.docket.ledger.event.Event;
import java.util.ArrayList;
import java.util.List;

/** A journal that keeps the types of the events. */
public final class RecordedJournal extends NullJournal {
  public final List<String> types = new ArrayList<>();

  @Override
  public Position append(Event event) {
    types.add(event.type());
    return new Position(types.size(), "");
  }

  @Override
  public long events() {
    return types.size();
  }
}
