package dev.docket.javaagent.weave;

import dev.docket.javaagent.link.Detour;
import org.jspecify.annotations.Nullable;

/** One call of a hooked method. */
public final class Invocation {
  /** The method and the agent share an array, since only JDK types are visible to both. */
  static final int METHOD = 0;

  static final int OWNER = 1;
  static final int SELF = 2;
  static final int ARGUMENTS = 3;
  static final int RESULT = 4;
  static final int THROWN = 5;
  static final int INVOCATION = 6;
  static final int SLOTS = 7;

  private final Object[] frame;
  private final String prefix;
  private @Nullable Object kept;
  private boolean committed;

  Invocation(Object[] frame, String prefix) {
    this.frame = frame;
    this.prefix = prefix;
  }

  public Live self() {
    return Live.of(frame[SELF]);
  }

  public Live argument(int index) {
    return Live.of(((Object[]) frame[ARGUMENTS])[index]);
  }

  public void replace(int index, @Nullable Object value) {
    ((Object[]) frame[ARGUMENTS])[index] = Live.unwrap(value);
  }

  public Live result() {
    return Live.of(frame[RESULT]);
  }

  public void result(@Nullable Object value) {
    frame[RESULT] = Live.unwrap(value);
  }

  public @Nullable Throwable thrown() {
    return (Throwable) frame[THROWN];
  }

  /** Makes the hooked method throw, in place of running. */
  public void fail(Throwable failure) {
    frame[THROWN] = failure;
  }

  /** Another class of the same copy of the library. */
  public Live type(String name) {
    return Live.type(prefix + Point.original(name), ((Class<?>) frame[OWNER]).getClassLoader());
  }

  /** Keeps something for the hook that runs afterwards. */
  public void keep(@Nullable Object value) {
    kept = value;
  }

  public Live kept() {
    return Live.of(kept);
  }

  /**
   * Passes on a decision. Once a request is to be diverted, a hook that fails makes the call fail,
   * so that it never goes out unmetered.
   */
  public @Nullable Detour commit(@Nullable Detour detour) {
    committed |= detour != null;
    return detour;
  }

  boolean isCommitted() {
    return committed;
  }
}
