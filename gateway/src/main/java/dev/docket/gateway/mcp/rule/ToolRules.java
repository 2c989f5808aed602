package dev.docket.gateway.mcp.rule;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.text.Glob;
import dev.docket.ledger.text.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy's rules for tools.
 *
 * @param pin whether a tool whose definition has changed is refused
 * @param maxCalls null for no cap
 */
public record ToolRules(
    List<Glob> allow,
    List<Glob> deny,
    List<ArgumentRule> arguments,
    boolean pin,
    @Nullable Long maxCalls) {
  public static final String CAP = "max_tool_calls";

  /** Why a call does not go, and the policy key that says so. */
  public record Denial(String rule, String reason) {}

  /** The rules of a policy document. */
  public static ToolRules of(Json policy) {
    Json tools = policy.get("tools");
    long cap = policy.get("caps").get(CAP).longOr(-1);
    return new ToolRules(
        globs(tools.get("allow")),
        globs(tools.get("deny")),
        tools.get("deny_arguments").items().stream().map(ArgumentRule::parse).toList(),
        tools.get("pin").isTrue(),
        cap < 0 ? null : cap);
  }

  private static List<Glob> globs(Json list) {
    return list.items().stream().map(item -> new Glob(item.textOr(""))).toList();
  }

  /** Why a tool may not be used at all, if it may not. */
  public @Nullable Denial judge(String server, String tool) {
    for (Glob glob : deny) {
      if (catches(glob, server, tool)) {
        return new Denial("tools.deny", "the policy denies this tool");
      }
    }
    for (Glob glob : allow) {
      if (names(glob, server, tool)) {
        return null;
      }
    }
    return allow.isEmpty()
        ? null
        : new Denial("tools.allow", "this tool is not on the policy's allow list");
  }

  /** Why a call may not go, if it may not. */
  public @Nullable Denial judge(String server, String tool, Span values) {
    Denial denial = judge(server, tool);
    for (int i = 0; denial == null && i < arguments.size(); i++) {
      ArgumentRule rule = arguments.get(i);
      String offending = catches(rule.tool(), server, tool) ? rule.offence(values) : null;
      if (offending != null) {
        denial =
            new Denial(
                "tools.deny_arguments",
                "the policy denies this value of " + Printable.shorten(offending, 100));
      }
    }
    return denial;
  }

  /** Only a glob with a slash sees the server, so a tool cannot name itself into another's list. */
  private static boolean names(Glob glob, String server, String tool) {
    return glob.matches(glob.pattern().contains("/") ? server + "/" + tool : tool);
  }

  /** What forbids is read widely: a server may trim a name, and a name may hold a slash. */
  private static boolean catches(Glob glob, String server, String tool) {
    return names(glob, server, tool.strip()) || glob.matches(tool);
  }
}
