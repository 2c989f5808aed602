package dev.docket.it.mcp;

import static dev.docket.it.mcp.Mcp.call;
import static dev.docket.it.mcp.Mcp.column;
import static dev.docket.it.mcp.Mcp.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpProxyIT {
  private static final String SESSION = "mcp-session-id";
  private Sandbox box;
  private Path received;
  private Running upstream;
  private String origin;
  private LiveRun run;

  @BeforeEach
  void start(@TempDir Path root) throws IOException {
    box = new Sandbox(root);
    received = Files.createFile(root.resolve("received"));
    box.environment.put("FIXTURE_LOG", received.toString());
    upstream = box.start(Mcp.fixture("http", 0));
    origin = "http://127.0.0.1:" + upstream.firstLine();
    box.environment.put("PLAIN", "hunter2-header");
    run =
        box.live(
            "-p",
            box.write(
                "p.toml",
                "[tools]\ndeny = 'delete_all'\n"
                    + Mcp.remote("remote", origin + "/mcp?k=hunter2-query")
                    + "headers = { X-Pass = '${PLAIN}', Authorization = 'Bearer hunter2-literal'"
                    + " }\n"
                    + Mcp.remote("old", origin + "/sse")
                    + Mcp.remote("moved", origin + "/moved")
                    + Mcp.local("local", Mcp.fixture("stdio", "--api-key", "hunter2-flag"))
                    + "env = { PLAIN = 'hunter2-variable' }\n"
                    + Mcp.local("missing", List.of("no-such-program"))));
  }

  @AfterEach
  void stop() {
    if (run != null) {
      run.close();
      upstream.close();
    }
  }

  private HttpResponse<String> post(String server, String session, String body) {
    return run.send(run.request("mcp/" + server, body).header(SESSION, session)).join();
  }

  private String initialize(String server) {
    return run.post("mcp/" + server, Mcp.INITIALIZE).headers().firstValue(SESSION).orElseThrow();
  }

  private static Json json(HttpResponse<String> response) {
    return JsonReader.parse(response.body());
  }

  private HttpRequest.Builder modern(String server, String tool, String more) {
    return run.request(
            "mcp/" + server,
            request(1, "tools/call", "{'name':'" + tool + "'," + more + Mcp.META + "}"))
        .headers(
            "mcp-method", "tools/call", "mcp-name", tool, "mcp-protocol-version", "2026-07-28");
  }

  private Iterator<String> data(HttpRequest.Builder request) {
    return LiveRun.HTTP
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines())
        .join()
        .body()
        .filter(line -> line.startsWith("data: "))
        .map(line -> line.substring(6))
        .iterator();
  }

  @ParameterizedTest
  @ValueSource(strings = {"remote", "local"})
  void policyHoldsAndCredentialsReachOnlyTheServer(String server) throws IOException {
    String session = initialize(server);
    assertThat(Mcp.tools(json(post(server, session, request(1, "tools/list", "{}")))))
        .contains("echo")
        .doesNotContain("delete_all");
    assertThat(Mcp.text(json(post(server, session, call(2, "delete_all", "{}")))))
        .contains("denies this tool");
    assertThat(post(server, session, "[" + call(2, "delete_all", "{}") + "]").body())
        .startsWith("[")
        .contains("denies this tool");
    assertThat(Mcp.text(json(post(server, session, call(3, "echo", "{\n'message':'hi'}")))))
        .isEqualTo("Echo: hi");
    assertThat(
            run.send(modern(server, "echo", "").setHeader("mcp-name", "delete_all"))
                .join()
                .statusCode())
        .isEqualTo(400);
    assertThat(
            run.send(
                    modern(server, "echo", "")
                        .setHeader("content-type", "application/json; charset=utf-7"))
                .join()
                .statusCode())
        .isEqualTo(400);
    assertThat(
            run.send(modern(server, "echo", "").header("origin", "http://page.example"))
                .join()
                .statusCode())
        .isEqualTo(403);

    List<CompletableFuture<HttpResponse<String>>> sameId =
        IntStream.range(0, 8)
            .mapToObj(i -> run.send(modern(server, "echo", "'arguments':{'message':" + i + "},")))
            .toList();
    for (int i = 0; i < sameId.size(); i++) {
      assertThat(Mcp.text(json(sameId.get(i).join()))).isEqualTo("Echo: " + i);
      assertThat(json(sameId.get(i).join()).get("id")).isEqualTo(Json.of(1));
    }
    List<ProcessHandle> started = run.supervisor.process().descendants().toList();
    assertThat(run.finish().expect(0).err())
        .contains("9 calls (9 gateway), 2 refused")
        .doesNotContain("No model call");
    assertThat(started).noneMatch(ProcessHandle::isAlive);
    assertThat(Sandbox.read(received)).doesNotContain("delete_all", run.url.getPath());
    if (server.equals("remote")) {
      assertThat(Sandbox.read(received))
          .contains("hunter2-header", "hunter2-literal", "/mcp?k=hunter2-query");
    }
    assertThat(box.everythingStored()).doesNotContain("hunter2");
    assertThat(box.verifiedReceipt().get("tools").get("failures").longOr(-1)).isZero();
  }

  @Test
  void aForgottenSessionIsA404AndTheClientCarriesOn() throws IOException {
    String session = initialize("remote");
    run.send(HttpRequest.newBuilder(URI.create(origin + "/forget"))).join();
    assertThat(post("remote", session, call(1, "echo", "{}")).statusCode()).isEqualTo(404);
    assertThat(
            Mcp.text(
                json(post("remote", initialize("remote"), call(1, "echo", "{'message':'again'}")))))
        .isEqualTo("Echo: again");
    assertThat(column(box.events("tool.result"), "outcome"))
        .containsExactly("protocol_error", "result");
  }

  @Test
  void aResultOnAResumedStreamIsRecordedOnceAndALostOneIsUnknown() {
    String session = initialize("remote");
    HttpRequest.Builder resume =
        run.request("mcp/remote", "").GET().headers(SESSION, session, "last-event-id", "1");
    assertThat(post("remote", session, call(1, "test_reconnection", "{}")).body())
        .isEqualTo("id: 1\nretry: 100\ndata: \n\n");
    assertThat(box.events("tool.result")).isEmpty();
    assertThat(data(resume).next()).contains("Resumed.");
    assertThat(post("remote", session, call(2, "test_reconnection", "{}")).statusCode())
        .isEqualTo(200);
    upstream.kill();
    assertThat(JsonReader.parse(data(resume).next()).get("error").exists()).isTrue();
    assertThat(column(box.events("tool.result"), "outcome")).containsExactly("result", "unknown");
  }

  @Test
  void legacySseAnswersComeOnTheStream() {
    Iterator<String> stream = data(run.request("mcp/old", "").GET());
    String postbox = run.url.relativize(run.url.resolve(stream.next())).toString();
    assertThat(postbox).startsWith("mcp/old/messages/");
    List<Json> answers = new ArrayList<>();
    for (String message :
        List.of(
            request(1, "tools/list", "{}"),
            call(2, "delete_all", "{}"),
            call(3, "echo", "{'message':'hi'}"))) {
      assertThat(run.post(postbox, message).statusCode()).isEqualTo(202);
      answers.add(JsonReader.parse(stream.next()));
    }
    assertThat(Mcp.tools(answers.get(0))).contains("echo").doesNotContain("delete_all");
    assertThat(Mcp.text(answers.get(1))).contains("denies this tool");
    assertThat(Mcp.text(answers.get(2))).isEqualTo("Echo: hi");
    run.post(postbox, call(4, "hang", "{}"));
    upstream.kill();
    Await.until("the call to end", () -> box.events("tool.result").size() == 2);
    assertThat(column(box.events("tool.result"), "outcome")).containsExactly("result", "unknown");
  }

  @ParameterizedTest
  @CsvSource({"remote,closed early", "local,notifications/cancelled"})
  void leavingCancelsAStatelessCallAndADeathIsAnError(String server, String notice)
      throws IOException {
    String hang = request(1, "tools/call", "{'name':'hang'," + Mcp.META + "}");
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort())) {
      socket
          .getOutputStream()
          .write(
              ("POST "
                      + run.url.getPath()
                      + "mcp/"
                      + server
                      + " HTTP/1.1\r\n"
                      + "host: localhost\r\n"
                      + "mcp-method: tools/call\r\n"
                      + "mcp-name: hang\r\n"
                      + "mcp-protocol-version: 2026-07-28\r\n"
                      + "content-length: "
                      + hang.length()
                      + "\r\n\r\n"
                      + hang)
                  .getBytes(UTF_8));
      Await.until("the call to arrive", () -> Sandbox.read(received).contains("hang"));
    }
    Await.until("the server to hear of it", () -> Sandbox.read(received).contains(notice));
    Json answer = json(run.send(modern(server, "die", "")).join());
    assertThat(answer.get("id")).isEqualTo(Json.of(1));
    assertThat(answer.get("error").get("code").longOr(0)).isEqualTo(5020);
    assertThat(column(box.events("tool.result"), "outcome"))
        .containsExactly("cancelled", "unknown");
  }

  @Test
  void aListIsFilteredBehindAByteOrderMarkAndAcrossLines(@TempDir Path root) throws IOException {
    String event =
        "\uFEFF"
            + LiveRun.json(
                    """
                    data: {'jsonrpc':'2.0','id':1,'result':
                    data: {'tools':[{'name':'a','n':1.10}, {'name':'b'}]}}
                    id: 7

                    """)
                .replace("\n", "\r\n");
    Sandbox other = new Sandbox(root);
    try (StubServer server =
            new StubServer(
                (request, wire) -> {
                  wire.startEvents();
                  wire.chunk(event);
                  wire.end();
                });
        LiveRun pinned =
            other.live(
                "-p",
                other.write(
                    "p.toml",
                    "[tools]\npin = true\ndeny = 'b'\n" + Mcp.remote("s", server.url())))) {
      assertThat(pinned.post("mcp/s", request(1, "tools/list", "{}")).body())
          .isEqualTo(
              LiveRun.json(
                  """
                  id: 7
                  data: {'jsonrpc':'2.0','id':1,'result': {'tools':[{'name':'a','n':1.10}]}}

                  """));
    }
  }

  private List<ProcessHandle> localServers() {
    return run.supervisor
        .process()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("node"))
        .toList();
  }

  private Socket listen(String session) throws IOException {
    Socket stream = new Socket(InetAddress.getLoopbackAddress(), run.url.getPort());
    stream
        .getOutputStream()
        .write(
            ("GET "
                    + run.url.getPath()
                    + "mcp/local HTTP/1.1\r\nhost: localhost\r\n"
                    + SESSION
                    + ": "
                    + session
                    + "\r\n\r\n")
                .getBytes(UTF_8));
    LiveRun.readUntil(stream, "text/event-stream");
    return stream;
  }

  @Test
  void aSessionExpiresOnceItsClientHasClosedItsStream() throws IOException {
    String listening = initialize("local");
    String silent = initialize("local");
    try (Socket kept = listen(listening)) {
      String left = initialize("local");
      assertThat(localServers()).hasSize(3);
      listen(left).close();
      Await.until("one server to end", () -> localServers().size() < 3);
      assertThat(post("local", left, call(1, "echo", "{}")).statusCode()).isEqualTo(404);
      for (String session : List.of(listening, silent)) {
        assertThat(post("local", session, call(1, "echo", "{}")).body()).contains("Echo");
      }
      kept.shutdownOutput();
    }
  }

  @Test
  void serversThatCannotBeUsedSayWhy() {
    HttpResponse<String> moved = run.post("mcp/moved", Mcp.INITIALIZE);
    assertThat(moved.statusCode()).isEqualTo(502);
    assertThat(moved.headers().firstValue("location")).isEmpty();
    assertThat(moved.body()).contains("redirects");
    assertThat(run.post("mcp/missing", Mcp.INITIALIZE).body()).contains("no such command");
    assertThat(run.post("mcp/nobody", Mcp.INITIALIZE).body()).contains("no such server", "remote");

    String session = initialize("local");
    ProcessHandle server = localServers().get(0);
    assertThat(
            run.send(run.request("mcp/local", "").DELETE().header(SESSION, session))
                .join()
                .statusCode())
        .isEqualTo(200);
    Await.until("the session's server to end", () -> !server.isAlive());
    assertThat(post("local", session, call(1, "echo", "{}")).statusCode()).isEqualTo(404);
  }
}
