package dev.docket.gateway.relay;

import dev.docket.gateway.net.Channels;
import dev.docket.ledger.chain.Journal;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds back what goes out on a socket until the events before it have reached the operating
 * system. All that one turn of the loop produces shares one write to the ledger.
 */
public final class Commits {
  private static final Duration RETRY = Duration.ofMillis(100);

  private final Journal journal;
  private final EventLoop loop;
  private final @Nullable Executor syncer;
  private final Consumer<@Nullable IOException> observer;
  private List<Runnable> waiting = new ArrayList<>();
  private boolean scheduled;
  private volatile @Nullable IOException failure;

  /**
   * Commits to a journal.
   *
   * @param sync whether to wait for the disk as well
   * @param observer hears of each attempt to write: its failure, or null
   */
  public Commits(
      Journal journal, EventLoop loop, boolean sync, Consumer<@Nullable IOException> observer) {
    this.observer = observer;
    this.journal = journal;
    this.loop = loop;
    this.syncer =
        sync
            ? Executors.newSingleThreadExecutor(new DefaultThreadFactory("docket-sync", true))
            : null;
  }

  /** Runs an action once every event so far is written. Actions run in the order given. */
  public void then(Runnable action) {
    waiting.add(action);
    if (!scheduled) {
      scheduled = true;
      loop.execute(this::commit);
    }
  }

  /** Why the ledger cannot be written just now, if it cannot. */
  public @Nullable IOException failure() {
    return failure;
  }

  private void commit() {
    List<Runnable> batch = waiting;
    waiting = new ArrayList<>();
    if (syncer == null) {
      finish(batch, write());
    } else {
      syncer.execute(
          () -> {
            IOException outcome = write();
            loop.execute(() -> finish(batch, outcome));
          });
    }
  }

  private @Nullable IOException write() {
    try {
      journal.flush();
      if (syncer != null) {
        journal.sync();
      }
      return null;
    } catch (IOException e) {
      return e;
    }
  }

  private void finish(List<Runnable> batch, @Nullable IOException outcome) {
    failure = outcome;
    observer.accept(outcome);
    if (outcome != null) {
      waiting.addAll(0, batch);
      Channels.later(loop, RETRY, this::commit);
      return;
    }
    scheduled = !waiting.isEmpty();
    if (scheduled) {
      loop.execute(this::commit);
    }
    for (Runnable action : batch) {
      try {
        action.run();
      } catch (RuntimeException e) {
        // One call's fault must not strand the others of its batch.
        Thread.currentThread()
            .getUncaughtExceptionHandler()
            .uncaughtException(Thread.currentThread(), e);
      }
    }
  }
}
