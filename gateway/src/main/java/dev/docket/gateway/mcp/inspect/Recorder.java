package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.event.Disclosure;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.text.Printable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes the events of one server. Every call that it begins ends exactly once. */
final class Recorder {
  private static final int MOST_RECORDED_BYTES = 256 << 10;

  private final Oversight run;
  private final String server;
  private final String provenance;
  private final Set<Call> open = new LinkedHashSet<>();

  Recorder(Oversight run, String server, String provenance) {
    this.run = run;
    this.server = run.secrets.maskName(server);
    this.provenance = provenance;
  }

  /** A tool call, or another request worth recording, from its first event to its last. */
  final class Call {
    final String name;
    private final boolean tool;
    private final String id = run.nextId();
    private final long start = System.nanoTime();

    /** What to say of it if the run ends now. */
    Outcome standing = Outcome.UNKNOWN;

    private Call(String name, boolean tool) {
      this.name = name;
      this.tool = tool;
      open.add(this);
    }

    private JsonObject identity() {
      return Json.object()
          .put(tool ? "name" : "method", run.names.apply(name))
          .put(tool ? "tool_call" : "request", id);
    }

    /** Records something that happened to it on the way. */
    void step(String step, String what, Span content) {
      record(McpEvent.STEP, measured(identity(), what, content).put("step", step));
    }

    /** Ends it as a response, or a finished task, says. */
    void answered(Span answer) {
      Outcome outcome = Outcome.of(answer);
      end(outcome, answer.get(outcome == Outcome.PROTOCOL_ERROR ? "error" : "result"));
    }

    void end(Outcome outcome, Span result) {
      if (!open.remove(this)) {
        if (result.exists()) {
          step("late_" + outcome.word, "result", result);
        }
        return;
      }
      record(
          tool ? McpEvent.RESULT : McpEvent.ANSWER,
          measured(identity(), "result", result)
              .put("duration_ms", (System.nanoTime() - start) / 1_000_000)
              .put("ok", outcome.ok)
              .put("outcome", outcome.word));
      if (tool && outcome == Outcome.UNKNOWN) {
        disclose(
            "tool-outcome-unknown",
            "A tool call to the MCP server "
                + server
                + " got no answer, so whether it took effect is unknown.");
      }
    }
  }

  Call toolCall(String name, Span arguments) {
    Call call = new Call(name, true);
    JsonObject data = measured(call.identity(), "args", arguments);
    if (run.recordBodies && arguments.size() <= MOST_RECORDED_BYTES) {
      data.put("args", run.secrets.mask(arguments.toString()));
    }
    record(McpEvent.CALL, data);
    return call;
  }

  /**
   * Records a request other than a tool call.
   *
   * @param from {@code client} or {@code server}
   */
  Call request(Span message, String from) {
    Call call = new Call(Rpc.method(message), false);
    record(McpEvent.REQUEST, describe(call.identity(), message, from));
    return call;
  }

  /** Records what a server asks of its client in the middle of a call, in the stateless era. */
  void inputRequest(Call during, Span request) {
    record(
        McpEvent.REQUEST,
        describe(
            during.identity().put("method", run.secrets.maskName(Rpc.method(request))),
            request,
            "server"));
  }

  private JsonObject describe(JsonObject data, Span message, String from) {
    Span params = message.get("params");
    for (String subject : List.of("uri", "name")) {
      if (params.get(subject).isString()) {
        data.put(
            "subject", run.secrets.maskName(Printable.shorten(params.get(subject).text(), 4096)));
      }
    }
    return measured(data, "params", params).put("from", from);
  }

  void denied(String name, Span arguments, ToolRules.Denial denial) {
    record(
        McpEvent.DENIED,
        measured(Json.object(), "args", arguments)
            .put("name", run.names.apply(name))
            .put("reason", run.secrets.mask(denial.reason()))
            .put("rule", denial.rule()));
  }

  void refused(String from, byte[] message, String why) {
    record(
        McpEvent.REFUSED,
        Json.object()
            .put("from", from)
            .put("reason", why)
            .put("message_bytes", message.length == 0 ? Json.NULL : Json.of(message.length))
            .put("message_digest", message.length == 0 ? null : Sha256.hex(message)));
  }

  void disclose(String kind, String message) {
    run.journal.append(new Disclosure(kind, run.secrets.mask(message)));
  }

  void record(String type, JsonObject data) {
    run.journal.append(
        new McpEvent(type, data.put("provenance", provenance).put("server", server)));
  }

  private static JsonObject measured(JsonObject data, String what, Span content) {
    return data.put(what + "_bytes", content.size())
        .put(what + "_digest", content.exists() ? content.digest() : null);
  }

  void close() {
    List.copyOf(open).forEach(call -> call.end(call.standing, Span.ABSENT));
  }
}
