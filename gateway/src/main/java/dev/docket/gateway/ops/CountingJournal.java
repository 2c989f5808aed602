package dev.docket.gateway.ops;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.price.Tariff;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** A journal that also counts its events by type, for the metrics. */
public final class CountingJournal implements Journal {
  private final Journal journal;
  private final Consumer<String> firstOfType;
  private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();

  /** Tells an observer of each type when it first occurs. */
  public CountingJournal(Journal journal, Consumer<String> firstOfType) {
    this.firstOfType = firstOfType;
    this.journal = journal;
  }

  long count(String type) {
    return counts.getOrDefault(type, new LongAdder()).sum();
  }

  @Override
  public Position append(Event event) {
    counts.computeIfAbsent(event.type(), this::begin).increment();
    return journal.append(event);
  }

  private LongAdder begin(String type) {
    firstOfType.accept(type);
    return new LongAdder();
  }

  @Override
  public long tariffId(Tariff tariff) {
    return journal.tariffId(tariff);
  }

  @Override
  public void flush() throws IOException {
    journal.flush();
  }

  @Override
  public void sync() throws IOException {
    journal.sync();
  }

  @Override
  public long events() {
    return journal.events();
  }

  @Override
  public long bytes() {
    return journal.bytes();
  }
}
