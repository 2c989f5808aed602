package dev.docket.gateway.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.RecordedJournal;
import dev.docket.gateway.dialect.RequestBody;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResponseCacheTest {
  private final AtomicLong nanos = new AtomicLong();
  private final RecordedJournal journal = new RecordedJournal();

  private ResponseCache cache(long entries) {
    return new ResponseCache(
        new ResponseCache.Settings(Duration.ofSeconds(10), entries, 0), journal, nanos::get);
  }

  private static void store(ResponseCache cache, String key, int bytes) {
    cache.store(key, new ResponseCache.Answer(200, "", new byte[bytes], Json.object()));
  }

  private static String key(ResponseCache cache, String url, String header, String body) {
    byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
    return cache.key(
        url, Map.of(header, "value").entrySet(), new RequestBody(bytes, 0, bytes.length));
  }

  @Test
  void onlyLayoutAndVolatileHeadersLeaveTheKeyAsItIs() {
    ResponseCache cache = cache(1);
    String key = key(cache, "u", "x-request-id", "{'a':0.5,'b':1}");
    assertThat(key(cache, "u", "X-Stainless-Retry-Count", "{ 'b':1, 'a':0.5 }")).isEqualTo(key);
    assertThat(
            List.of(
                key(cache, "v", "user-agent", "{'a':0.5,'b':1}"),
                key(cache, "u", "x-corp-tenant", "{'a':0.5,'b':1}"),
                key(cache, "u", "user-agent", "{'a':0.6,'b':1}")))
        .doesNotContain(key);
    assertThat(key(cache(1), "u", "x-request-id", "{'a':0.5,'b':1}")).isNotEqualTo(key);
  }

  @Test
  void theLeastRecentlyUsedGoesFirstAndOldAnswersExpire() {
    ResponseCache cache = cache(2);
    store(cache, "a", 1);
    store(cache, "b", 1);
    assertThat(cache.replay("a", "")).isNotNull();
    store(cache, "c", 1);
    assertThat(cache.replay("b", "")).isNull();
    assertThat(cache.replay("a", "")).isNotNull();
    nanos.addAndGet(Duration.ofSeconds(11).toNanos());
    assertThat(cache.replay("a", "")).isNull();
    assertThat(journal.types).containsExactly(ModelResponse.REPLAYED, ModelResponse.REPLAYED);
  }

  @Test
  void bytesAreBoundedToo() {
    ResponseCache cache = cache(100);
    IntStream.range(0, 9).forEach(i -> store(cache, "k" + i, ResponseCache.MOST_FOR_ONE));
    assertThat(cache.replay("k0", "")).isNull();
    assertThat(cache.replay("k1", "")).isNotNull();
  }
}
