package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Posts JSON to a run's gateway, as the bundled agents do. */
record GatewayClient(String url) {
  /**
   * An answer.
   *
   * @param refusal Docket's code, if it refused the call
   * @param retryAfter the seconds that it asks the client to wait; zero if it does not say
   */
  record Answer(int status, String body, @Nullable String refusal, long retryAfter) {}

  /**
   * A client for the run that this process is in.
   *
   * @throws BadInputException if it is in none
   */
  static GatewayClient of(Map<String, String> environment) {
    String url = environment.getOrDefault("DOCKET_PROXY_URL", "");
    if (url.isEmpty()) {
      throw new BadInputException("DOCKET_PROXY_URL is not set; start this under `docket run --`");
    }
    return new GatewayClient(url);
  }

  Answer post(String route, Json body) throws IOException {
    byte[] bytes = JsonText.compact(body).getBytes(UTF_8);
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(url + route).toURL().openConnection(java.net.Proxy.NO_PROXY);
    connection.setRequestProperty("content-type", "application/json");
    connection.setDoOutput(true);
    // A fixed length also keeps the JDK from silently sending a failed POST again.
    connection.setFixedLengthStreamingMode(bytes.length);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(bytes);
    }
    int status = connection.getResponseCode();
    try (InputStream in =
        requireNonNullElse(
            status < 400 ? connection.getInputStream() : connection.getErrorStream(),
            InputStream.nullInputStream())) {
      return new Answer(
          status,
          new String(in.readAllBytes(), UTF_8),
          connection.getHeaderField("x-docket-refusal"),
          connection.getHeaderFieldLong("retry-after", 0));
    }
  }
}
