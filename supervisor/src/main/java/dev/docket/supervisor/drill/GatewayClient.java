package dev.docket.supervisor.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Calls a run's gateway, as the bundled agents and the drills do.
 *
 * @param key sent as a bearer token, if there is one
 */
record GatewayClient(String url, String model, @Nullable String key, Duration timeout) {
  static final String CHAT = "openai/v1/chat/completions";
  static final String USUAL_MODEL = "gpt-5.4";

  /**
   * An answer.
   *
   * @param status zero if the connection broke, and negative if there was none
   * @param refusal Docket's code, if it refused the call
   * @param retryAfter the seconds that it asks the client to wait; zero if it does not say
   */
  record Answer(int status, String body, @Nullable String refusal, long retryAfter, long millis) {}

  /**
   * A client for the run that an environment is in.
   *
   * @throws BadInputException if it is in none
   */
  static GatewayClient of(Map<String, String> environment, Duration timeout) {
    String url = environment.getOrDefault("DOCKET_PROXY_URL", "");
    if (url.isEmpty()) {
      throw new BadInputException("DOCKET_PROXY_URL is not set; start this under `docket run --`");
    }
    return new GatewayClient(
        url,
        environment.getOrDefault("DOCKET_AGENT_MODEL", USUAL_MODEL),
        environment.get("OPENAI_API_KEY"),
        timeout);
  }

  Answer chat(String route, String prompt) {
    Json messages =
        new Json.Array(List.of(Json.object().put("role", "user").put("content", prompt)));
    return exchange(route, Json.object().put("model", model).put("messages", messages));
  }

  /** POSTs a body, or GETs if it is absent. */
  Answer exchange(String route, Json body) {
    long start = System.nanoTime();
    try {
      HttpURLConnection connection =
          (HttpURLConnection)
              URI.create(url + route).toURL().openConnection(java.net.Proxy.NO_PROXY);
      connection.setReadTimeout((int) timeout.toMillis());
      if (body.exists()) {
        write(connection, JsonText.compact(body).getBytes(UTF_8));
      }
      int status = connection.getResponseCode();
      try (InputStream in =
          requireNonNullElse(
              status < 400 ? connection.getInputStream() : connection.getErrorStream(),
              InputStream.nullInputStream())) {
        byte[] bytes = in.readAllBytes();
        // The JDK does not notice a body that ends before its stated length.
        int outcome = bytes.length < connection.getContentLengthLong() ? 0 : status;
        return new Answer(
            outcome,
            new String(bytes, UTF_8),
            connection.getHeaderField("x-docket-refusal"),
            connection.getHeaderFieldLong("retry-after", 0),
            (System.nanoTime() - start) / 1_000_000);
      }
    } catch (IOException e) {
      return new Answer(e instanceof ConnectException ? -1 : 0, "", null, 0, 0);
    }
  }

  private void write(HttpURLConnection connection, byte[] bytes) throws IOException {
    connection.setRequestProperty("content-type", "application/json");
    if (key != null) {
      connection.setRequestProperty("authorization", "Bearer " + key);
    }
    connection.setDoOutput(true);
    // A fixed length also keeps the JDK from silently sending a failed POST again.
    connection.setFixedLengthStreamingMode(bytes.length);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(bytes);
    }
  }

  @Override
  public String toString() {
    return "GatewayClient[" + model + "]";
  }
}
