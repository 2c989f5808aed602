package dev.docket.gateway.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.chain.Journal;
import dev.docket.ledger.event.Event;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.event.Note;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.CacheHits;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Whole model answers by request, least recently used first out, bounded in entries and in bytes.
 */
public final class ResponseCache {
  public static final int MOST_FOR_ONE = 8 << 20;

  private static final long MOST_FOR_ALL = 64 << 20;

  /**
   * Headers that vary between equal requests. Every other header is part of the key, since any of
   * them may be a credential or choose an API version.
   */
  private static final Pattern VOLATILE =
      Pattern.compile(
          "(?i)host|connection|keep-alive|expect|te|transfer-encoding|content-(length|encoding)|accept-encoding|user-agent|date|traceparent|tracestate|baggage|sentry-trace|b3"
              + "|idempotency-key|x-(stainless|b3)-.*|(x-)?(ms-)?(client-)?request-id|amz-sdk-.*|x-amzn-trace-id");

  private final Settings settings;
  private final Journal journal;
  private final LongSupplier nanos;
  private final Map<String, Stored> entries = new LinkedHashMap<>(16, 0.75f, true);

  /** Keys reach the ledger and cover credentials, so they must be no use for guessing one. */
  private final byte[] salt = new byte[32];

  private long bytes;
  private long hits;

  /**
   * How much is kept.
   *
   * @param ttl zero for no limit
   * @param maxHits how many calls the cache may answer; zero for any number
   */
  public record Settings(Duration ttl, long maxEntries, long maxHits) {}

  /**
   * An answer as the client got it.
   *
   * @param hit the data of the event that each replay records, less what varies
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Answer(int status, String contentType, byte[] body, JsonObject hit) {}

  private record Stored(Answer answer, long at) {}

  private record Hit(JsonObject data) implements Event {
    @Override
    public String type() {
      return ModelResponse.REPLAYED;
    }
  }

  public ResponseCache(Settings settings, Journal journal, LongSupplier nanos) {
    this.settings = settings;
    this.journal = journal;
    this.nanos = nanos;
    new SecureRandom().nextBytes(salt);
  }

  /**
   * The key of a request to a URL; null if it cannot be cached, or the cache has done all it may.
   */
  public @Nullable String key(
      String url, Iterable<Map.Entry<String, String>> headers, RequestBody body) {
    if (!body.isJson()
        || body.length() > MOST_FOR_ONE
        || (settings.maxHits() > 0 && hits >= settings.maxHits())) {
      return null;
    }
    List<String> parts = new ArrayList<>();
    for (Map.Entry<String, String> header : headers) {
      if (!VOLATILE.matcher(header.getKey()).matches()) {
        parts.add(header.getKey().toLowerCase(Locale.ROOT) + ": " + header.getValue());
      }
    }
    Collections.sort(parts);
    try {
      Json request =
          Json.object()
              .put("body", body.parse())
              .put("headers", Json.strings(parts))
              .put("url", url);
      MessageDigest digest = Sha256.newDigest();
      digest.update(salt);
      return Sha256.spell(digest.digest(JsonText.compact(request).getBytes(US_ASCII)));
    } catch (MalformedJsonException e) {
      return null;
    }
  }

  /** The answer under a key, if there is a fresh one, which is then recorded as a hit. */
  public @Nullable Answer replay(String key, String circuitState) {
    Stored stored = entries.get(key);
    if (stored == null) {
      return null;
    }
    Duration age = Duration.ofNanos(nanos.getAsLong() - stored.at());
    if (!settings.ttl().isZero() && age.compareTo(settings.ttl()) > 0) {
      forget(key);
      return null;
    }
    journal.append(
        new Hit(
            stored
                .answer()
                .hit()
                .without()
                .put("age_seconds", BigDecimal.valueOf(age.toMillis(), 3).toPlainString())
                .put("circuit_state", circuitState)));
    if (++hits == settings.maxHits()) {
      journal.append(
          new Note(
              "The cache has answered as many calls as it may; the rest go to the provider.",
              Json.object().put("event", CacheHits.CEILING_NOTE).put("max_hits", hits)));
      clear();
    }
    return stored.answer();
  }

  public void store(String key, Answer answer) {
    forget(key);
    answer
        .hit()
        .put("key", key)
        .put("response_bytes", answer.body().length)
        .put("response_sha256", Sha256.hex(answer.body()))
        .put("status", answer.status());
    entries.put(key, new Stored(answer, nanos.getAsLong()));
    bytes += answer.body().length;
    while (entries.size() > settings.maxEntries() || bytes > MOST_FOR_ALL) {
      forget(entries.keySet().iterator().next());
    }
  }

  /** Starts afresh, since a hit can only cite an origin in its own ledger. */
  public void restart() {
    clear();
    hits = 0;
  }

  /** Forgets every answer. */
  public void clear() {
    entries.clear();
    bytes = 0;
  }

  private void forget(String key) {
    Stored stored = entries.remove(key);
    bytes -= stored == null ? 0 : stored.answer().body().length;
  }
}
