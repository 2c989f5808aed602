package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.admission.Admission;
import dev.docket.gateway.admission.Caps;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.CapWarning;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.Secrets;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What all the MCP servers of a run share: its rules, its ledger and its count of tool calls. */
public final class Oversight {
  final ToolRules rules;
  final Journal journal;
  final Secrets secrets;
  final UnaryOperator<String> names;
  final DocketDirectory user;
  final boolean recordBodies;
  private final Admission admission;
  private final BooleanSupplier ledgerFails;
  private long calls;
  private long ids;
  private boolean warned;

  /**
   * Oversees a run.
   *
   * @param names gives a tool's name as events hold it
   * @param user where pins are kept
   */
  public Oversight(
      ToolRules rules,
      Admission admission,
      Journal journal,
      BooleanSupplier ledgerFails,
      Secrets secrets,
      UnaryOperator<String> names,
      DocketDirectory user,
      boolean recordBodies) {
    this.rules = rules;
    this.admission = admission;
    this.journal = journal;
    this.ledgerFails = ledgerFails;
    this.secrets = secrets;
    this.names = names;
    this.user = user;
    this.recordBodies = recordBodies;
  }

  public long calls() {
    return calls;
  }

  /** Counts the calls that the run made under an earlier supervisor. */
  public void resumeFrom(long earlier) {
    calls = earlier;
  }

  String nextId() {
    return "mcp-" + ++ids;
  }

  /**
   * Why the run cannot take so many further calls, if it cannot. Asking for too many crosses the
   * cap.
   */
  ToolRules.@Nullable Denial admit(int more) {
    Long cap = rules.maxCalls();
    if (cap != null && calls + more > cap && !admission.breach().isDone()) {
      admission.breach(ToolRules.CAP, Json.object().put("tool_calls", calls));
    }
    String crossed = admission.breach().getNow(null);
    if (crossed != null) {
      return new ToolRules.Denial("caps." + crossed, "the run has reached its cap " + crossed);
    }
    return ledgerFails.getAsBoolean()
        ? new ToolRules.Denial("evidence", "the ledger cannot be written just now")
        : null;
  }

  void count() {
    calls++;
    Long cap = rules.maxCalls();
    Caps caps = admission.caps();
    if (cap != null
        && !warned
        && calls >= caps.warnAt().multiply(BigDecimal.valueOf(cap)).doubleValue()) {
      warned = true;
      BigDecimal percent =
          BigDecimal.valueOf(calls * 100)
              .divide(BigDecimal.valueOf(cap), 1, RoundingMode.HALF_EVEN);
      journal.append(
          new CapWarning(
              ToolRules.CAP, caps.warnAt(), percent, admission.spent().usd(), caps.maxUsd()));
    }
  }
}
