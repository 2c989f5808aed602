package dev.docket.gateway.mcp.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.gateway.mcp.rule.Pins;
import dev.docket.gateway.mcp.rule.ToolRules;
import dev.docket.ledger.json.MalformedJsonException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges and records all that passes between one server and its clients. */
public final class Inspector {
  static final Set<String> RECORDED = Set.of("resources/read", "prompts/get");
  static final Set<String> RECORDED_FROM_SERVER =
      Set.of("sampling/createMessage", "elicitation/create");
  private static final Set<String> ABOUT_A_TASK =
      Set.of("tasks/get", "tasks/result", "tasks/cancel");
  private static final ToolRules.Denial IN_BAD_COMPANY =
      new ToolRules.Denial("batch", "another call in its batch was refused");

  private final Oversight run;
  private final String server;
  private final List<ToolRules> rules;
  private final @Nullable Long ownCap;
  private final Recorder recorder;
  private final Listings listings;
  private final Continuations continuations;
  private final Outstanding ofClients = new Outstanding();
  private final Outstanding ofServer = new Outstanding();
  private long calls;

  private Inspector(
      Oversight run, String server, String source, String provenance, @Nullable ToolRules own) {
    this.run = run;
    this.server = server;
    this.rules = own == null ? List.of(run.rules) : List.of(run.rules, own);
    this.ownCap = own == null ? null : own.maxCalls();
    this.recorder = new Recorder(run, server, provenance);
    this.listings =
        new Listings(server, rules, Pins.of(run.user, server, source), recorder, run.secrets);
    this.continuations = new Continuations(recorder);
  }

  /** For a server that the policy names; the source is its command or URL, without secrets. */
  public static Inspector ofPolicy(Oversight run, String server, String source) {
    return new Inspector(run, server, source, "gateway", null);
  }

  /** For a wrapped server, whose own rules apply beside the run's. */
  public static Inspector ofWrapper(Oversight run, String server, String source, ToolRules own) {
    return new Inspector(run, server, source, "wrapper", own);
  }

  /**
   * Judges a client's message, or batch of them. A batch goes whole or not at all.
   *
   * @param objection the transport's own reason to refuse a message, if it has one
   */
  public Verdict fromClient(
      byte[] bytes, Leg leg, Function<Span, Verdict.@Nullable Refuse> objection) {
    Span whole;
    try {
      whole = Span.strict(bytes);
    } catch (MalformedJsonException e) {
      return refuse(bytes, "null", Rpc.PARSE_ERROR, e.reason());
    }
    List<Span> messages = whole.messages();
    Set<String> ids = new HashSet<>();
    for (Span message : messages) {
      String ambiguity = Rpc.ambiguity(message);
      if (ambiguity == null
          && Rpc.isRequest(message)
          && (!ids.add(message.get("id").key()) || confusable(message, leg))) {
        return refuse(
            bytes,
            "null",
            Rpc.INVALID_REQUEST,
            "its id is that of a request that has not been answered");
      } else if (ambiguity != null) {
        return refuse(bytes, Rpc.id(whole), Rpc.INVALID_REQUEST, ambiguity);
      }
      Verdict.Refuse refusal = objection.apply(message);
      if (refusal != null) {
        return refusal;
      }
    }
    Map<Span, ToolRules.Denial> denials = judge(messages);
    if (!denials.isEmpty()) {
      return deny(whole, messages, denials);
    }
    messages.forEach(message -> forward(message, leg));
    return new Verdict.Forward(whole);
  }

  /** Records that a client's message cannot be read in exactly one way, and answers it. */
  public Verdict.Refuse refuse(byte[] message, String id, int code, String why) {
    recorder.refused("client", message, why);
    return new Verdict.Refuse(
        400, Rpc.error(id, code, "the message was not sent on, since " + why));
  }

  /** Whether an answer on this leg could be taken for that of a tool call when it is not. */
  private boolean confusable(Span message, Leg leg) {
    Outstanding.Request other = ofClients.find(leg, message.get("id"));
    return other != null
        && other.leg.equals(leg)
        && !other.cancelled
        && (other.method.equals(Rpc.CALL) || Rpc.method(message).equals(Rpc.CALL));
  }

  private Map<Span, ToolRules.Denial> judge(List<Span> messages) {
    Map<Span, ToolRules.Denial> denials = new HashMap<>();
    int fresh = 0;
    for (Span message : messages) {
      if (Rpc.method(message).equals(Rpc.CALL)) {
        Span params = message.get("params");
        String name = params.get("name").text();
        ToolRules.Denial denial = judge(name, params.get("arguments"));
        if (denial == null) {
          fresh += messages.size() == 1 && continuations.continues(name, params) ? 0 : 1;
          denial = admit(fresh);
        }
        if (denial != null) {
          denials.put(message, denial);
        }
      }
    }
    return denials;
  }

  private ToolRules.@Nullable Denial judge(String name, Span arguments) {
    for (ToolRules each : rules) {
      ToolRules.Denial denial = each.judge(server, name, arguments);
      if (denial != null) {
        return denial;
      }
    }
    return listings.judge(name);
  }

  private ToolRules.@Nullable Denial admit(int fresh) {
    ToolRules.Denial denial = run.admit(fresh);
    return denial == null && ownCap != null && calls + fresh > ownCap
        ? new ToolRules.Denial(
            "caps." + ToolRules.CAP, "this server has reached its cap of " + ownCap + " tool calls")
        : denial;
  }

  private Verdict deny(Span whole, List<Span> messages, Map<Span, ToolRules.Denial> denials) {
    StringJoiner answers = whole.isArray() ? new StringJoiner(",", "[", "]") : new StringJoiner("");
    for (Span message : messages) {
      if (Rpc.method(message).equals(Rpc.CALL)) {
        ToolRules.Denial denial = denials.getOrDefault(message, IN_BAD_COMPANY);
        recorder.denied(
            message.get("params").get("name").text(),
            message.get("params").get("arguments"),
            denial);
        answers.add(Rpc.denial(message, denial.reason()));
      } else if (Rpc.isRequest(message)) {
        answers.add(Rpc.error(Rpc.id(message), Rpc.NOT_SENT, IN_BAD_COMPANY.reason()));
      }
    }
    return new Verdict.Refuse(200, answers.toString());
  }

  private void forward(Span message, Leg leg) {
    String method = Rpc.method(message);
    Span params = message.get("params");
    if (method.equals(Rpc.CANCELLED)) {
      cancel(ofClients.find(leg, params.get("requestId")));
    } else if (!message.get("method").exists()) {
      Outstanding.Request asked = ofServer.find(leg, message.get("id"));
      if (asked != null) {
        ofServer.remove(asked);
        requireNonNull(asked.call).answered(message);
      }
    } else if (Rpc.isRequest(message)) {
      Outstanding.Request request = ofClients.add(leg, message);
      if (method.equals(Rpc.CALL)) {
        request.call = toolCall(params);
      } else if (RECORDED.contains(method)) {
        Recorder.Call resumed = continuations.resume(method, params);
        request.call = resumed == null ? recorder.request(message, "client") : resumed;
      } else if (ABOUT_A_TASK.contains(method)) {
        request.task = params.get("taskId").text();
      }
    }
  }

  private Recorder.Call toolCall(Span params) {
    String name = params.get("name").text();
    Recorder.Call call = continuations.resume(name, params);
    if (call == null) {
      call = recorder.toolCall(name, params.get("arguments"));
      calls++;
      run.count();
    }
    return call;
  }

  private static void cancel(Outstanding.@Nullable Request request) {
    if (request != null) {
      request.cancelled = true;
      if (request.call != null) {
        request.call.end(Outcome.CANCELLED, Span.ABSENT);
      }
    }
  }

  /**
   * Reads a server's message. Returns null if it goes on as it is, or else its replacement, which
   * may be empty.
   */
  public byte @Nullable [] fromServer(byte[] bytes, Leg leg) {
    return fromServer(read(bytes), leg);
  }

  /** Parses a server's message, for a transport that must look at it first. */
  public Span read(byte[] bytes) {
    return listings.enforcesPins() ? Span.of(bytes) : Span.lenient(bytes);
  }

  /** Like the other form, for a message that {@link #read} gave. */
  public byte @Nullable [] fromServer(Span whole, Leg leg) {
    if (listings.enforcesPins() && !whole.isStrict()) {
      // A laxer client could find in it a list of tools that no pin was compared with.
      String why = "it is not JSON that can be read in only one way";
      recorder.refused("server", whole.toBytes(), why);
      Outstanding.Request request =
          whole.get("method").exists() ? null : ofClients.find(leg, whole.get("id"));
      List<String> errors =
          request == null
              ? List.of()
              : abandon(
                  List.of(request),
                  Outcome.UNKNOWN,
                  "the MCP server's answer was dropped, since " + why);
      return String.join("", errors).getBytes(UTF_8);
    }
    Map<Span, String> edits = new HashMap<>();
    for (Span message : whole.messages()) {
      if (RECORDED_FROM_SERVER.contains(Rpc.method(message))
          && ofServer.find(leg, message.get("id")) == null) {
        ofServer.add(new Leg(leg.session), message).call = recorder.request(message, "server");
      } else if (!message.get("method").exists()) {
        answered(message, leg);
      }
      // Whatever its id: a resumed stream repeats answers, and clients match ids loosely.
      Span tools = message.get("result").get("tools");
      String filtered = tools.isArray() ? listings.filter(tools) : null;
      if (filtered != null) {
        edits.put(tools, filtered);
      }
    }
    return edits.isEmpty() ? null : whole.replacing(edits);
  }

  private void answered(Span response, Leg leg) {
    Outstanding.Request request = ofClients.find(leg, response.get("id"));
    if (request == null) {
      return;
    }
    ofClients.remove(request);
    if (request.call != null) {
      continuations.answered(request.call, response);
    } else if (!request.task.isEmpty()) {
      continuations.taskAnswered(request.task, request.method, response);
    }
  }

  /** Gives up the requests of a leg, and returns the errors that tell its client so. */
  @CanIgnoreReturnValue
  public List<String> abandon(Leg leg, Outcome outcome, String why) {
    return abandon(List.copyOf(leg.requests), outcome, why);
  }

  /** Says that a leg has closed, and that its answers may still come on another. */
  public void detach(Leg leg) {
    leg.detached = true;
  }

  /** Gives up the requests of a session whose legs have closed, since the session is gone. */
  @CanIgnoreReturnValue
  public List<String> abandonDetached(String session, String why) {
    return abandon(
        ofClients.where(request -> request.leg.detached && request.leg.session.equals(session)),
        Outcome.UNKNOWN,
        why);
  }

  private List<String> abandon(List<Outstanding.Request> requests, Outcome outcome, String why) {
    List<String> errors = new ArrayList<>();
    for (Outstanding.Request request : requests) {
      ofClients.remove(request);
      if (request.call != null) {
        request.call.end(outcome, Span.ABSENT);
      }
      if (!request.cancelled) {
        errors.add(
            Rpc.error(
                request.id,
                outcome == Outcome.NOT_SENT ? Rpc.NOT_SENT : Rpc.SERVER_LOST,
                run.secrets.mask(why)));
      }
    }
    return errors;
  }

  /** Ends every call that is still open. */
  public void close() {
    recorder.close();
  }
}
