package dev.docket.gateway.mcp;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.admission.Spend;
import dev.docket.gateway.mcp.inspect.Oversight;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a run has used and has left, for the agent to read. A null limit is no limit. */
record BudgetStatement(
    Admission admission, Oversight tools, ToolRules rules, @Nullable Instant deadline) {
  Json toJson() {
    Caps caps = admission.caps();
    Spend spent = admission.spent();
    Money cap = caps.maxUsd();
    Long callsLeft = admission.room().calls();
    Long toolCap = rules.maxCalls();
    return Json.object()
        .put("cap_reached", admission.breach().getNow(null))
        .put("spent_usd", spent.usd().spelled())
        .put("max_usd", cap == null ? null : cap.spelled())
        .put(
            "remaining_usd",
            cap == null
                ? null
                : new Money(cap.usd().subtract(spent.usd().usd()).max(BigDecimal.ZERO)).spelled())
        .put("spent_tokens", spent.tokens())
        .put("remaining_tokens", left(caps.maxTokens(), spent.tokens()))
        .put("remaining_model_calls", left(callsLeft, 0))
        .put(
            "remaining_seconds",
            left(
                deadline == null ? null : Duration.between(Instant.now(), deadline).toSeconds(), 0))
        .put("tool_calls", tools.calls())
        .put("remaining_tool_calls", left(toolCap, tools.calls()));
  }

  private static Json left(@Nullable Long limit, long used) {
    return limit == null ? Json.NULL : Json.of(Math.max(0, limit - used));
  }
}
