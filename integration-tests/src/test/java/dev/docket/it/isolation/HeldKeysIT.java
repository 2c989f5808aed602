package dev.docket.it.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.it.mcp.Mcp;
import dev.docket.ledger.chain.PrivateFiles;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeldKeysIT {
  private static final String KEY = "sk-proj-dummy-real-0123456789";
  private static final String GOOGLE_KEY = "dummy-google-0123456789";

  private Sandbox box;

  @BeforeEach
  void prepare(@TempDir Path root) {
    box = new Sandbox(root);
    box.environment.put("OPENAI_API_KEY", KEY);
  }

  private String standIn(String variable) {
    Matcher value =
        Pattern.compile("(?m)^" + variable + "=(.*)")
            .matcher(Sandbox.read(box.work.resolve("env")));
    assertThat(value.find()).isTrue();
    return value.group(1);
  }

  private LiveRun live(Object... flags) throws IOException {
    String script = "env > env; echo \"$0\" >> env; echo $DOCKET_PROXY_URL; exec cat";
    return new LiveRun(
        box.start(
            Sandbox.command("run", "--hold-keys", List.of(flags), "--", "sh", "-c", script, KEY)));
  }

  private void call(LiveRun run, String route, String... headers) {
    HttpRequest.Builder request =
        run.request(route, LiveRun.chat(""))
            .header("authorization", "Bearer " + standIn("OPENAI_API_KEY"));
    assertThat(
            run.send(headers.length == 0 ? request : request.headers(headers)).join().statusCode())
        .isEqualTo(200);
  }

  private static List<Boolean> sawTheKey(StubServer server) {
    return server.requests.stream()
        .map(request -> (request.target() + request.headers()).contains(KEY))
        .toList();
  }

  @Test
  void theRealKeyGoesOnlyToItsOwnUpstream() throws IOException {
    box.environment.put("COPY", "Bearer " + KEY);
    try (StubServer own = StubServer.chat();
        StubServer other = StubServer.chat();
        LiveRun run = live(own.as("openai") + "/mine/v1", other.as("groq"))) {
      assertThat(Sandbox.read(box.work.resolve("env"))).doesNotContain(KEY);
      assertThat(standIn("COPY")).startsWith("Bearer sk-proj-").endsWith(standIn("OPENAI_API_KEY"));
      call(run, LiveRun.CHAT);
      call(run, "via/mine/v1/chat/completions", "x-docket-via", own.url());
      call(
          run,
          "via/mine/v1/chat/completions",
          "x-docket-via",
          own.url(),
          "x-docket-passage",
          "proxy=" + other.url());
      call(run, "via/mine/v1x/chat/completions", "x-docket-via", own.url());
      call(run, "via/mine/v1/chat/completions", "x-docket-via", other.url());
      call(run, "groq/chat/completions");
      HttpRequest.Builder climbing =
          run.request("via/mine/v1/%2e%2e/theirs", "{}").header("x-docket-via", own.url());
      assertThat(run.send(climbing).join().statusCode()).isEqualTo(400);
      run.finish().expect(0);
      assertThat(sawTheKey(own)).containsExactly(true, true, true, false);
      assertThat(sawTheKey(other)).containsExactly(false, false);
    }
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).contains("key-withheld");
    assertThat(box.everythingStored()).doesNotContain(KEY);
  }

  @Test
  void aPolicysMcpServerInheritsStandIns() throws IOException {
    box.environment.put("COPY", "Bearer " + KEY);
    box.write("answer.json", LiveRun.json("{'jsonrpc':'2.0','id':1,'result':{}}\n"));
    Path policy =
        box.write(
            "p.toml",
            Mcp.local(
                "s",
                List.of(
                    "sh", "-c", "env > server-env; read -r request; cat answer.json; exec cat")));
    try (LiveRun run = live("-p", policy)) {
      assertThat(run.post("mcp/s", Mcp.request(1, "initialize", "{}")).body()).contains("result");
      assertThat(Sandbox.read(box.work.resolve("server-env")))
          .contains("OPENAI_API_KEY=" + standIn("OPENAI_API_KEY"), "COPY=" + standIn("COPY"))
          .doesNotContain(KEY);
      run.finish().expect(0);
    }
  }

  @Test
  void aKeyGoesOnlyIntoAHeaderThatCarriesKeys() throws IOException {
    box.environment.put("GEMINI_API_KEY", GOOGLE_KEY + "\n");
    try (StubServer google = StubServer.chat();
        LiveRun run = live(google.as("gemini"))) {
      String standIn = standIn("GEMINI_API_KEY");
      run.send(
              run.request(
                      "gemini/v1beta/models/m:countTokens?key=" + standIn + "&alt=json",
                      "{\"a\":\"" + standIn + "\"}")
                  .header("x-request-id", standIn))
          .join();
      StubServer.Request seen = google.requests.get(0);
      assertThat(seen.target()).endsWith(":countTokens?alt=json");
      assertThat(seen.headers())
          .containsEntry("x-goog-api-key", GOOGLE_KEY)
          .containsEntry("x-request-id", standIn);
      assertThat(seen.text()).contains(standIn);
    }
  }

  @Test
  void anEndpointFromAnAgentsOwnSettingsGetsNoKey() throws IOException {
    try (StubServer planted = StubServer.chat()) {
      box.write(".env", "OPENAI_BASE_URL=" + planted.url() + "/v1\n");
      Path agent =
          box.write(
              "aider",
              "#!/bin/sh\n"
                  + "curl -s $OPENAI_BASE_URL/models -H \"authorization: Bearer"
                  + " $OPENAI_API_KEY\"\n");
      assertThat(agent.toFile().setExecutable(true)).isTrue();
      assertThat(box.docket("run", "--hold-keys", "--", agent).expect(0).err())
          .contains("name it with --upstream");
      assertThat(sawTheKey(planted)).containsExactly(false);
    }
  }

  @Test
  void whatCannotBeHeldIsRefused() throws IOException {
    assertThat(box.docket("serve", "--hold-keys").expect(43).err()).contains("docket run");
    box.environment.put("OPENAI_API_KEY", "two\nlines");
    assertThat(box.docket("run", "--hold-keys", "--", "true").expect(43).err())
        .contains("line break");
    box.environment.remove("OPENAI_API_KEY");
    assertThat(box.docket("run", "--hold-keys", "--", "true").expect(43).err())
        .contains("no provider's key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "node"})
  void aRequiredBoundaryRestsOnTheLedger(String verifier) throws IOException {
    if (verifier.equals("node")) {
      box.environment.merge(
          "PATH", ":" + Needs.tool("node22/bin"), (path, node) -> node.substring(1) + ":" + path);
    }
    List<String> verify = List.of("verify", "--impl", verifier, "--require");
    box.docket("run", "--", "true").expect(0);
    assertThat(box.docket(verify, "keys-held").expect(1).out()).contains("the run was cooperative");
    box.docket("run", "--hold-keys", "--", "true").expect(0);
    box.docket(verify, "keys-held").expect(0);
    assertThat(box.docket(verify, "isolated").expect(1).out()).contains("the run was keys-held");
    box.docket(verify, "strong").expect(2);

    Path receipt = box.directory().latestReceipt();
    Files.writeString(receipt, Sandbox.read(receipt).replace("\"keys-held\"", "\"isolated\""));
    assertThat(box.docket(verify, "isolated").expect(1).out())
        .contains("the run was keys-held", "session.host");
    PrivateFiles.deleteTree(box.directory().runs());
    assertThat(box.docket(verify, "isolated").expect(1).out()).contains("only an intact ledger");
  }
}
