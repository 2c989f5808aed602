package dev.docket.gateway.endpoint;

import dev.docket.gateway.cache.ResponseCache;
import dev.docket.gateway.call.Call;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Collects one answer for the cache, until it turns out to be too large or not to be plain. */
final class CacheFill {
  private final ResponseCache cache;
  private final String key;
  private @Nullable ByteArrayOutputStream body = new ByteArrayOutputStream();
  private String contentType = "";
  private int status;

  CacheFill(ResponseCache cache, String key) {
    this.cache = cache;
    this.key = key;
  }

  void head(HttpResponse head) {
    status = head.status().code();
    contentType = head.headers().get(HttpHeaderNames.CONTENT_TYPE, "application/json");
    if (!head.headers().get(HttpHeaderNames.CONTENT_ENCODING, "identity").equals("identity")) {
      body = null;
    }
  }

  void add(ByteBuf piece) {
    if (body != null && body.size() + piece.readableBytes() <= ResponseCache.MOST_FOR_ONE) {
      body.writeBytes(ByteBufUtil.getBytes(piece));
    } else {
      body = null;
    }
  }

  /** What the call needs to have its answer stored; null if it cannot be. */
  Call.@Nullable Keeper keeper() {
    ByteArrayOutputStream whole = body;
    return whole == null
        ? null
        : new Call.Keeper(
            key,
            hit ->
                cache.store(
                    key, new ResponseCache.Answer(status, contentType, whole.toByteArray(), hit)));
  }
}
