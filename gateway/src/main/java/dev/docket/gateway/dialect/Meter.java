package dev.docket.gateway.dialect;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Skim;
import dev.docket.ledger.json.Stencil;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Service;
import dev.docket.ledger.price.Usage;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one answer as it passes, holding one event at a time. Nothing in it can make it throw. */
public final class Meter {
  private static final byte[] DONE = "[DONE]".getBytes(US_ASCII);

  /** Bulky or ever-present members that say nothing of usage, but not among a tool's arguments. */
  private static final Skim SKIPPED =
      new Skim(
          Set.of(
              "object",
              "created",
              "system_fingerprint",
              "obfuscation",
              "embedding",
              "embeddings",
              "b64_json",
              "logprobs",
              "inlineData",
              "encrypted_content",
              "tools",
              "instructions",
              "context",
              "result",
              "partial_image_b64"),
          Set.of("args", "arguments", "input"));

  private final Dialect dialect;
  private final Answer answer = new Answer();
  private final @Nullable ByteSink filtered;
  private @Nullable Frames frames;
  private @Nullable Stencil stencil;
  private long parsed;
  private boolean unreadable;
  private boolean keep = true;

  /**
   * Starts on an answer.
   *
   * @param header its headers, by lower-case name
   * @param allButUsage takes a stream's whole events, but for the usage event; null if the client
   *     asked for that too
   */
  public Meter(
      Dialect dialect, Function<String, @Nullable String> header, @Nullable ByteSink allButUsage) {
    this.dialect = dialect;
    String type = requireNonNullElse(header.apply("content-type"), "");
    if (type.contains("vnd.amazon.eventstream")) {
      frames = new EventStreamFrames(this::frame);
    }
    this.filtered = type.contains("text/event-stream") ? allButUsage : null;
    dialect.headers(header, answer);
  }

  /** Whether the client must get the filtered events in place of the bytes themselves. */
  public boolean filters() {
    return filtered != null;
  }

  /** Takes the next decoded bytes of the body. */
  public void feed(byte[] bytes, int offset, int length) {
    // The first byte tells the framing more reliably than the content type does.
    for (int i = offset; frames == null && i < offset + length; i++) {
      if (filtered == null && (bytes[i] == '{' || bytes[i] == '[')) {
        frames = new JsonFrames(this::frame);
      } else if (filtered != null || bytes[i] > ' ') {
        frames = new SseFrames(this::frame);
      }
    }
    if (frames != null) {
      frames.feed(bytes, offset, length);
    }
  }

  private void frame(Frames.Frame frame) {
    keep = keep || frame.payloadLength() >= 0;
    if (frame.payloadIs(DONE)) {
      answer.ended = true;
      answer.countsAreFinal |= answer.counts.size() > 0;
    } else if (frame.payloadLength() > 0) {
      try {
        Json event = parse(frame.payload(), frame.payloadOffset(), frame.payloadLength());
        dialect.read(event, answer);
        keep = filtered == null || !ChatCompletions.isUsageOnly(event);
      } catch (MalformedJsonException e) {
        unreadable = true;
      }
    }
    if (filtered != null && keep) {
      frame.copyTo(filtered);
    }
  }

  private Json parse(byte[] bytes, int offset, int length) {
    Json event = stencil == null ? null : stencil.read(bytes, offset, length);
    if (event == null) {
      event = JsonReader.skim(bytes, offset, length, SKIPPED);
      // The first event is the whole answer, or opens a stream and is unlike the rest.
      if (parsed++ > 0 && length <= Stencil.MOST_BYTES) {
        stencil = new Stencil(bytes, offset, length, event);
      }
    }
    return event;
  }

  /** Whether the stream's last event has passed, though its connection may stay open. */
  public boolean sawEnd() {
    return answer.ended;
  }

  /** Says that no more bytes will come. */
  public void endOfBody() {
    if (frames != null) {
      frames.finish();
    }
  }

  /**
   * What the answer said.
   *
   * @param cut how the answer was cut short, if it was
   */
  public Reading read(@Nullable String cut) {
    Usage usage = consistent(dialect.usage(answer));
    String doubt = null;
    if (!answer.countsAreFinal || answer.counts.size() == 0) {
      doubt =
          cut != null
              ? cut
              : unreadable
                  ? "the answer could not be parsed"
                  : "the provider reported no final usage";
    } else if (answer.suspect || (usage.input() == 0 && usage.get(Item.AUDIO_SECOND) == 0)) {
      doubt = "the provider's counts made no sense";
    }
    return new Reading(
        answer.model,
        usage,
        doubt,
        answer.textChars,
        new Service(answer.tier, answer.region),
        answer.shares,
        doubt != null ? null : answer.unbilled ? Money.ZERO : answer.stated,
        answer.tools.finish(),
        answer.unpriced,
        answer.continues ? answer.id : null);
  }

  /** Cache reads cost less than input, so more of them than there is input are not believed. */
  private Usage consistent(Usage usage) {
    if (usage.get(Item.CACHED_INPUT) + usage.get(Item.CACHE_WRITE) <= usage.input()) {
      return usage;
    }
    answer.suspect = true;
    return usage.with(Item.CACHED_INPUT, 0).with(Item.CACHED_AUDIO, 0).with(Item.CACHED_IMAGE, 0);
  }
}
