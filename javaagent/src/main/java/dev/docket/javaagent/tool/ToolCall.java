package dev.docket.javaagent.tool;

import static java.util.Objects.requireNonNullElse;

import dev.docket.javaagent.link.Link;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One tool call. It is in the ledger before the tool runs; only a digest of its arguments is kept.
 */
final class ToolCall {
  private static final String PROCESS = Long.toString(ProcessHandle.current().pid());
  private static final AtomicLong COUNT = new AtomicLong();

  private final Link link;
  private final String name;
  private final Map<String, String> identity;
  private final AtomicBoolean ended = new AtomicBoolean();
  private final long startNanos;

  ToolCall(Link link, String framework, String name, String arguments) {
    this.link = link;
    this.name = name;
    this.identity =
        Map.of("id", PROCESS + "-" + COUNT.incrementAndGet(), "framework", framework, "name", name);
    post("tool-call", Map.of("arguments", arguments));
    this.startNanos = System.nanoTime();
  }

  /**
   * Whether this call does no more than make one of that name. Frameworks add prefixes to names.
   */
  boolean wraps(String inner) {
    return !ended.get() && name.replace('-', '_').endsWith(inner.replace('-', '_'));
  }

  /**
   * Records how it ended.
   *
   * @param error null if it went well. Never the tool's own words, which may be private
   */
  void end(@Nullable String error) {
    if (ended.compareAndSet(false, true)) {
      post(
          "tool-result",
          Map.of(
              "error",
              requireNonNullElse(error, ""),
              "millis",
              Long.toString((System.nanoTime() - startNanos) / 1_000_000)));
    }
  }

  private void post(String subject, Map<String, String> more) {
    Map<String, String> fields = new HashMap<>(identity);
    fields.putAll(more);
    link.post(subject, fields);
  }
}
