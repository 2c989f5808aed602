package dev.docket.gateway.admission;

import org.jspecify.annotations.Nullable;

/** A call that asks to go. It hears back once, unless it withdraws first. */
public interface Applicant {
  /** The most that the call can cost as it stands. */
  Spend worstCase();

  /** Lowers the call's output limit until its worst case fits the room, if that can be done. */
  void shrinkTo(Budget.Room room);

  /** Asked once, when the budget would admit it: why it may still not go, if that is so. */
  default @Nullable Refusal lastCheck() {
    return null;
  }

  void admitted();

  void refused(Refusal refusal);
}
