package dev.docket.gateway.mcp.inspect;

import dev.docket.gateway.mcp.rpc.Rpc;
import dev.docket.gateway.mcp.rpc.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The requests that await an answer. One id may be in use on several legs at once. */
final class Outstanding {
  /** Cancelled requests are kept for their late answers, which seldom come. */
  private static final int MOST = 100_000;

  private final Map<String, List<Request>> byKey = new LinkedHashMap<>();

  /** A request that was forwarded. */
  static final class Request {
    final Leg leg;
    final String key;
    final String id;
    final String method;
    Recorder.@Nullable Call call;

    /** The task that it asks after, if it does. */
    String task = "";

    boolean cancelled;

    private Request(Leg leg, Span message) {
      this.leg = leg;
      this.key = key(leg, message.get("id"));
      this.id = Rpc.id(message);
      this.method = Rpc.method(message);
    }
  }

  private static String key(Leg leg, Span id) {
    return leg.session + "\n" + id.key();
  }

  Request add(Leg leg, Span message) {
    if (byKey.size() >= MOST) {
      remove(byKey.values().iterator().next().get(0));
    }
    Request request = new Request(leg, message);
    byKey.computeIfAbsent(request.key, key -> new ArrayList<>(1)).add(request);
    leg.requests.add(request);
    return request;
  }

  /** The latest request with this id on the leg itself, or else the first in its session. */
  @Nullable Request find(Leg leg, Span id) {
    List<Request> same = byKey.getOrDefault(key(leg, id), List.of());
    for (int i = same.size() - 1; i >= 0; i--) {
      if (same.get(i).leg.equals(leg)) {
        return same.get(i);
      }
    }
    return same.isEmpty() ? null : same.get(0);
  }

  void remove(Request request) {
    request.leg.requests.remove(request);
    byKey.computeIfPresent(
        request.key, (key, same) -> same.remove(request) && same.isEmpty() ? null : same);
  }

  List<Request> where(Predicate<Request> wanted) {
    return byKey.values().stream().flatMap(List::stream).filter(wanted).toList();
  }
}
