package dev.docket.it.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.util.List;

/** The test as the client of a stdio server, line by line. */
final class StdioClient implements AutoCloseable {
  final Running server;
  private int read;

  StdioClient(Sandbox box, List<String> command) throws IOException {
    this.server = box.start(command);
  }

  /** The fixture behind a wrapper that records in the sandbox, after the handshake. */
  static StdioClient wrapped(Sandbox box, Object... flags) throws IOException {
    StdioClient client =
        new StdioClient(
            box,
            Sandbox.command(
                "mcp",
                "--docket-dir",
                ".docket",
                "--name",
                "fx",
                List.of(flags),
                "--",
                Mcp.fixture("stdio")));
    client.ask(Mcp.INITIALIZE);
    return client;
  }

  void send(String line) throws IOException {
    server.process().getOutputStream().write((line + "\n").getBytes(UTF_8));
    server.process().getOutputStream().flush();
  }

  String nextLine() {
    Await.until(
        "a message", () -> !server.process().isAlive() || server.out().indexOf('\n', read) >= 0);
    String out = server.out();
    int end = out.indexOf('\n', read);
    assertThat(end).as("a message; stderr: %s", server.err()).isNotNegative();
    String line = out.substring(read, end);
    read = end + 1;
    return line;
  }

  Json next() {
    return JsonReader.parse(nextLine());
  }

  @CanIgnoreReturnValue
  Json ask(String line) throws IOException {
    send(line);
    return next();
  }

  @CanIgnoreReturnValue
  Result leave() throws IOException {
    return server.finish();
  }

  @Override
  public void close() {
    server.close();
  }
}
