package dev.docket.gateway.mcp.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.gateway.mcp.rpc.Span;
import dev.docket.ledger.json.Sha256;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows calls that outlive their request: those that need more input, and tasks. */
final class Continuations {
  private static final int MOST = 10_000;

  private final Recorder recorder;
  private final Map<String, Deque<Recorder.Call>> awaitingInput = new LinkedHashMap<>();
  private final Map<String, Recorder.Call> tasks = new LinkedHashMap<>();

  Continuations(Recorder recorder) {
    this.recorder = recorder;
  }

  /** Deals with the response to a call's own request, which ends the call or puts it off. */
  void answered(Recorder.Call call, Span response) {
    Span result = response.get("result");
    String type = result.get("resultType").text();
    String task =
        (type.equals("task") && result.get("taskId").exists() ? result : result.get("task"))
            .get("taskId")
            .text();
    if (type.equals("input_required")) {
      call.standing = Outcome.INPUT_REQUIRED;
      call.step("input_required", "result", result);
      result
          .get("inputRequests")
          .members()
          .values()
          .forEach(request -> recorder.inputRequest(call, request));
      bounded(awaitingInput)
          .computeIfAbsent(key(call.name, result), key -> new ArrayDeque<>())
          .add(call);
    } else if (!task.isEmpty()) {
      call.standing = Outcome.TASK_PENDING;
      call.step("task", "result", result);
      bounded(tasks).put(task, call);
    } else {
      call.answered(response);
    }
  }

  /** Whether a request is the next round of a call that the server itself put off. */
  boolean continues(String name, Span params) {
    return (params.get("inputResponses").exists() || params.get("requestState").exists())
        && awaitingInput.containsKey(key(name, params));
  }

  /** The call that a request continues, if it continues one. */
  Recorder.@Nullable Call resume(String name, Span params) {
    if (!continues(name, params)) {
      return null;
    }
    String key = key(name, params);
    Deque<Recorder.Call> waiting = requireNonNull(awaitingInput.get(key));
    Recorder.Call call = waiting.removeLast();
    if (waiting.isEmpty()) {
      awaitingInput.remove(key);
    }
    call.standing = Outcome.UNKNOWN;
    call.step("retry", "args", params.get("arguments"));
    return call;
  }

  /** Deals with the response to a question about a task, which may tell how its call ended. */
  void taskAnswered(String task, String method, Span response) {
    Recorder.Call call = tasks.get(task);
    Span state = response.get("result");
    String status = state.get("status").text();
    if (call == null) {
      return;
    } else if (method.equals("tasks/result")) {
      call.answered(response);
    } else if (state.get("result").exists() || state.get("error").isObject()) {
      call.answered(state);
    } else if (status.equals("failed") || status.equals("cancelled")) {
      call.end(status.equals("failed") ? Outcome.TOOL_ERROR : Outcome.CANCELLED, state);
    } else {
      return;
    }
    tasks.remove(task);
  }

  private static String key(String name, Span holder) {
    return Sha256.hex((name + "\n" + holder.get("requestState").text()).getBytes(UTF_8));
  }

  /** A call that is forgotten here still ends with the run, in the state that it had reached. */
  private static <T> Map<String, T> bounded(Map<String, T> map) {
    if (map.size() >= MOST) {
      map.remove(map.keySet().iterator().next());
    }
    return map;
  }
}
