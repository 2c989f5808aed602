package dev.docket.gateway.endpoint;

import dev.docket.gateway.dialect.RequestBody;
import dev.docket.gateway.server.Exchange;
import dev.docket.ledger.text.BadInputException;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** Opens a request's body for reading, whatever it was compressed with. */
final class RequestBodies {
  private static final int MOST_DECODED = 64 << 20;

  private RequestBodies() {}

  /**
   * The decoded body.
   *
   * @throws BadInputException if it cannot be decoded, or is too large once it is
   */
  static RequestBody read(Exchange exchange) {
    ByteBuf body = exchange.body();
    byte[] bytes = body.array();
    int offset = body.arrayOffset();
    int length = body.readableBytes();
    String coding =
        exchange
            .request()
            .headers()
            .get(HttpHeaderNames.CONTENT_ENCODING, "identity")
            .toLowerCase(Locale.ROOT);
    if (coding.equals("identity")) {
      return new RequestBody(bytes, offset, length);
    }
    try (InputStream in = decode(coding, new ByteArrayInputStream(bytes, offset, length))) {
      byte[] decoded = in.readNBytes(MOST_DECODED + 1);
      if (decoded.length > MOST_DECODED) {
        throw new IOException("it is larger than 64 MiB once decompressed");
      }
      return new RequestBody(decoded, 0, decoded.length);
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          "the request's compressed body cannot be read: " + e.getMessage());
    }
  }

  private static InputStream decode(String coding, InputStream in) throws IOException {
    return switch (coding) {
      case "gzip", "x-gzip" -> new GZIPInputStream(in);
      case "deflate" -> new InflaterInputStream(in);
      case "zstd" -> new io.airlift.compress.zstd.ZstdInputStream(in);
      default -> throw new IOException("its coding is not gzip, deflate or zstd");
    };
  }
}
