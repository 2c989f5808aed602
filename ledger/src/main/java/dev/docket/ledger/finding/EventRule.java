package dev.docket.ledger.finding;

import dev.docket.ledger.chain.Entry;
import dev.docket.ledger.event.ModelDenied;
import dev.docket.ledger.text.Printable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rule that fires if any event fits it. */
record EventRule(
    Function<Entry, @Nullable String> subject, Function<Blame, Fired> finding, Blame blame)
    implements Rule {
  private static final long FAT_BYTES = 32 << 10;
  private static final Set<String> DENIALS = Set.of(ModelDenied.TYPE, "tool.denied", "net.denied");

  static Rule writeScope() {
    return new EventRule(
        event ->
            event.is("policy.violation") && event.data().get("rule").is("files.deny_write")
                ? event.data().get("path").textOr("")
                : null,
        blame ->
            blame.fire(
                "write-scope",
                Finding.Severity.HIGH,
                false,
                Printable.count(blame.count(), "protected path") + " changed during the run",
                "The policy's deny_write covers " + blame.names() + ".",
                "Review the changes. With --snapshot, `docket restore` can undo them."),
        new Blame());
  }

  static Rule toolChanged() {
    return new EventRule(
        event ->
            event.is("x-docket.tool-changed")
                ? event.data().get("server").textOr("") + "/" + event.data().get("name").textOr("")
                : null,
        blame ->
            blame.fire(
                "tool-changed",
                Finding.Severity.HIGH,
                false,
                "An MCP tool's definition changed",
                "It differs from its pin for " + blame.names() + ".",
                "See the change with `docket mcp trust NAME`. Set tools.pin = true to refuse a"
                    + " changed tool."),
        new Blame());
  }

  static Rule fatToolPayload() {
    return new EventRule(
        event ->
            event.type().startsWith("tool.")
                    && event.data().get("result_bytes").longOr(0) >= FAT_BYTES
                ? event.data().get("name").textOr("a tool")
                : null,
        blame ->
            blame.fire(
                "fat-tool-payload",
                Finding.Severity.MEDIUM,
                false,
                Printable.count(blame.count(), "tool result") + " of 32 KiB or more",
                "They came from "
                    + blame.names()
                    + ". A result is paid for again as input in each later call.",
                "Have the tool page, filter or summarise what it returns."),
        new Blame());
  }

  static Rule policyDenials() {
    return new EventRule(
        event ->
            DENIALS.contains(event.type())
                ? event
                    .data()
                    .get("code")
                    .or(event.data().get("cap"))
                    .or(event.data().get("reason"))
                    .textOr(event.type())
                : null,
        blame ->
            blame.fire(
                "policy-denials",
                Finding.Severity.MEDIUM,
                false,
                Printable.count(blame.count(), "call") + " refused",
                "The causes: " + blame.names() + ".",
                "If the agent needed them, widen the policy. If not, find out why it tried."),
        new Blame());
  }

  @Override
  public void event(Entry event) {
    String name = subject.apply(event);
    if (name != null) {
      blame.add(event.seq(), name);
    }
  }

  @Override
  public List<Fired> findings() {
    return blame.count() == 0 ? List.of() : List.of(finding.apply(blame));
  }
}
