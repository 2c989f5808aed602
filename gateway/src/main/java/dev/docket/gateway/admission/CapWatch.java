package dev.docket.gateway.admission;

import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.CapExceeded;
import dev.docket.ledger.event.CapWarning;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Records, once each, that a cap is near and that one was crossed. */
final class CapWatch {
  private final Caps caps;
  private final Budget budget;
  private final Journal journal;
  private final CompletableFuture<String> breach = new CompletableFuture<>();
  private final Set<String> warned = new HashSet<>();

  CapWatch(Caps caps, Budget budget, Journal journal) {
    this.caps = caps;
    this.budget = budget;
    this.journal = journal;
  }

  CompletableFuture<String> breach() {
    return breach;
  }

  void warn() {
    if (caps.maxUsd() != null) {
      warn(Caps.USD, budget.spent().usd().usd(), caps.maxUsd().usd());
    }
    if (caps.maxTokens() != null) {
      warn(
          Caps.TOKENS,
          BigDecimal.valueOf(budget.spent().tokens()),
          BigDecimal.valueOf(caps.maxTokens()));
    }
    if (caps.maxCalls() != null) {
      warn(Caps.CALLS, BigDecimal.valueOf(budget.calls()), BigDecimal.valueOf(caps.maxCalls()));
    }
  }

  private void warn(String cap, BigDecimal used, BigDecimal limit) {
    if (limit.signum() > 0
        && used.compareTo(limit.multiply(caps.warnAt())) >= 0
        && warned.add(cap)) {
      BigDecimal percent =
          used.scaleByPowerOfTen(2)
              .divide(limit, 1, RoundingMode.HALF_EVEN)
              .min(BigDecimal.valueOf(1_000_000_000));
      journal.append(
          new CapWarning(cap, caps.warnAt(), percent, budget.spent().usd(), caps.maxUsd()));
    }
  }

  JsonObject figures() {
    return Json.object()
        .put("calls", budget.calls())
        .put("cost_usd", budget.spent().usd().spelled())
        .put("tokens", budget.spent().tokens());
  }

  void exceeded(String cap, boolean kill, JsonObject figures) {
    // A pool has room again in its next period, so it gives way to a cap that lasts.
    String first = breach.getNow(null);
    if (first == null || (first.equals(SharedBudget.CAP) && !cap.equals(first))) {
      journal.append(new CapExceeded(cap, kill ? "kill" : "deny", figures));
      breach.obtrudeValue(cap);
    }
  }

  String describe(String cap) {
    String verb = caps.hard() ? " has no room for another call (" : " is spent (";
    return switch (cap) {
      case Caps.USD ->
          "the cap max_usd of " + caps.maxUsd() + verb + budget.spent().usd() + " used)";
      case Caps.TOKENS ->
          "the cap max_tokens of " + caps.maxTokens() + verb + budget.spent().tokens() + " used)";
      case Caps.CALLS -> "the cap max_model_calls of " + caps.maxCalls() + " is spent";
      default -> "the run has reached its " + cap;
    };
  }
}
