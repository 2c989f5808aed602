package dev.docket.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** A run in progress, with the test as its agent. */
public final class LiveRun implements AutoCloseable {
  public static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  public static final String CHAT = "openai/v1/chat/completions";

  public final Running supervisor;
  public final URI url;

  public LiveRun(Running supervisor) {
    this.supervisor = supervisor;
    this.url = URI.create(supervisor.firstLine());
  }

  /** JSON written with single quotes. */
  public static String json(String text) {
    return text.replace('\'', '"');
  }

  /** A chat request to gpt-5.4, with further members if any are given. */
  public static String chat(String members) {
    return json(
        "{'model':'gpt-5.4','messages':[{'role':'user','content':'Hello there.'}]"
            + (members.isEmpty() ? "" : "," + members)
            + "}");
  }

  public HttpRequest.Builder request(String route, String body) {
    return HttpRequest.newBuilder(URI.create(url + route))
        .header("content-type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  @CanIgnoreReturnValue
  public HttpResponse<String> post(String route, String body) {
    return send(request(route, body)).join();
  }

  public CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /** A raw connection on which a POST has been started, declaring the given length. */
  public Socket open(String route, long length, String body) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), url.getPort());
    socket.setSoTimeout(60_000);
    socket
        .getOutputStream()
        .write(
            ("POST "
                    + url.getPath()
                    + route
                    + " HTTP/1.1\r\nhost: localhost\r\ncontent-length: "
                    + length
                    + "\r\n\r\n"
                    + body)
                .getBytes(UTF_8));
    return socket;
  }

  /** Reads from a raw connection until the text has come. */
  @CanIgnoreReturnValue
  public static String readUntil(Socket socket, String wanted) throws IOException {
    StringBuilder seen = new StringBuilder();
    while (seen.indexOf(wanted) < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("the connection ended after: %s", seen).isNotNegative();
      seen.append((char) next);
    }
    return seen.toString();
  }

  /** Lets the child end, and waits for the receipt. */
  public Result finish() throws IOException {
    return supervisor.finish();
  }

  @Override
  public void close() {
    supervisor.close();
  }
}
