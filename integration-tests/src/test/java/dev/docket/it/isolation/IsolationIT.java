package dev.docket.it.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.StubServer;
import dev.docket.it.launch.CodingAgent;
import dev.docket.it.mcp.Mcp;
import dev.docket.it.programs.ToolCallingProvider;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.supervisor.process.ProcessTree;
import dev.docket.supervisor.report.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IsolationIT {
  private static final String KEY = "sk-proj-dummy-real-0123456789";
  private static final String CALL =
      "curl -sS -o /dev/null -w '%{http_code}\\n' $OPENAI_BASE_URL/chat/completions -H"
          + " \"authorization: Bearer $OPENAI_API_KEY\" -d '{\"model\":\"gpt-5.4\"}'";

  private OrdinaryUser user;
  private Sandbox box;

  @BeforeEach
  void prepare(@TempDir Path root) throws IOException {
    user = new OrdinaryUser(root);
    box = user.box;
    box.environment.put("OPENAI_API_KEY", KEY);
  }

  @Test
  void theGatewayIsTheOnlyNetworkAndItsCallsAreMetered() throws IOException {
    try (StubServer provider = StubServer.chat();
        StubServer other = StubServer.chat()) {
      String script =
          """
          test "$(id -u)" != 0 && $call
          for url in $provider $other; do curl -s $url; echo direct $?; done
          curl -s --noproxy '' -o /dev/null -w 'proxied %{http_code}\\n' $other
          curl -s --noproxy '' -p -w 'tunnel %{http_connect}\\n' $other
          curl -s --noproxy '' -p -o /dev/null -w 'own %{http_code}\\n' $OPENAI_BASE_URL/models
          """
              .replace("$call", CALL)
              .replace("$provider", provider.url())
              .replace("$other", other.url());
      Result run = user.run(script, provider.as("openai")).expect(0);
      assertThat(run.out().lines())
          .containsExactly("200", "direct 7", "direct 7", "proxied 403", "tunnel 403", "own 200");
      assertThat(run.err())
          .startsWith("docket DKT-")
          .contains("isolated; Docket held OPENAI_API_KEY");
      assertThat(other.connections).hasValue(0);
      assertThat(provider.requests.get(0).headers())
          .containsEntry("authorization", "Bearer " + KEY);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(Money.from(receipt.get("totals").get("cost_usd"))).isEqualTo(Money.of("0.0055"));
    assertThat(receipt.get("session").get("host").get("boundary").text()).isEqualTo("isolated");
    assertThat(receipt.get("limits_disclosure").toString())
        .contains("Unix sockets", "Keys in files")
        .doesNotContain("goes round");
    box.docket("verify", "--require", "isolated").expect(0);
    box.docket("verify", "--require", "keys-held").expect(0);
  }

  @Test
  void egressOpensAHostButNoUnmeteredWayToAProvider() throws IOException {
    try (StubServer provider = StubServer.chat();
        StubServer allowed = StubServer.chat();
        StubServer proxy = StubServer.chat()) {
      box.write(
          "p.toml",
          "[egress]\nallow = ['127.0.0.1:%d', '127.0.0.1:%d']\n"
              .formatted(provider.port(), allowed.port()));
      String script =
          """
          get() { curl -s -o /dev/null -w '%{http_connect} %{http_code}\\n' "$@"; }
          get --noproxy '' -p $allowed
          get --noproxy '' -p $provider
          get --noproxy '' $provider/v1/chat/completions -d '{"model":"gpt-5.4"}'
          get ${DOCKET_PROXY_URL}via/ -H 'x-docket-via: $allowed' -H 'x-docket-passage: proxy=$proxy'
          """
              .replace("$provider", provider.url())
              .replace("$allowed", allowed.url())
              .replace("$proxy", proxy.url());
      assertThat(user.run(script, provider.as("openai"), "-p", "p.toml").expect(0).out().lines())
          .containsExactly("200 200", "403 000", "000 200", "000 200");
      assertThat(proxy.connections).hasValue(0);
      assertThat(provider.requests).hasSize(1);
    }
    assertThat(box.verifiedReceipt().get("totals").get("calls").longOr(0)).isEqualTo(1);
  }

  @Test
  void theLauncherIsReadOnly() throws IOException {
    Path installed = Files.createDirectory(user.jar.resolveSibling("installed"));
    box.start(
            Sandbox.words(
                "tar",
                "xzf",
                Sandbox.JAR.resolveSibling(
                    "docket-" + System.getProperty("docket.version") + ".tar.gz"),
                "--strip-components=1",
                "-C",
                installed))
        .finish()
        .expect(0);
    String script =
        """
        cd ../installed
        for file in bin/docket lib/launch.sh lib/jvm/serving lib/docket.jar README.md; do
          test -f $file || echo missing $file
          (echo '#' >> $file) 2> /dev/null && echo wrote $file
        done
        mv bin moved && echo moved
        exit 0
        """;
    Result run =
        box.start(
                user.command(
                    installed.resolve("bin/docket"), "run", "--isolate", "--", "sh", "-c", script))
            .finish();
    assertThat(run.expect(0).out().lines()).containsExactly("wrote README.md");
  }

  @Test
  void keysEvidenceAndProtectedFilesAreOutOfReach() throws IOException {
    box.docket("keygen", "signing.key").expect(0);
    box.write("../home/.docket/kept", "private");
    box.write("deep/er/.env", "kept");
    box.write("infra/main.tf", "kept");
    box.write("p.toml", "[files]\ndeny_write = ['.env', 'infra/**']\n");
    String script =
        """
        cat /proc/[0-9]*/environ signing.key ~/.docket/* .docket/runs/* | tr '\\0' '\\n'
        grep -l -e '--isolat[e]' /proc/[0-9]*/cmdline
        for file in deep/er/.env infra/main.tf infra/new p.toml ../docket.jar .docket/x ~/.docket/x; do
          echo x >> $file && echo BREACH $file
        done
        for path in deep/er/.env deep/er deep infra .docket ../work ../home signing.key; do
          mv $path $path.moved && echo BREACH $path
        done
        rm deep/er/.env && echo BREACH removed
        unshare --user true && echo BREACH namespace
        echo mine > deep/er/free && ln deep/er/free ~/linked && echo linked
        """;
    String out = user.run(script, "-p", "p.toml", "--sign", "signing.key").expect(0).out();
    assertThat(out)
        .contains("OPENAI_API_KEY=sk-proj-", "linked")
        .doesNotContain(KEY, "BREACH", "private", "session.start", "/cmdline")
        .doesNotContain(Sandbox.read(box.work.resolve("signing.key")).strip());
    assertThat(box.work.resolve("deep/er/.env")).hasContent("kept");
    assertThat(box.work.resolve("deep/er/free")).hasContent("mine");
    assertThat(box.verifiedReceipt().get("signature").exists()).isTrue();
    assertThat(box.events("policy.violation")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit", "term", "kill", "cap"})
  void noProcessOutlivesTheRun(String ending) throws IOException {
    String script =
        """
        trap 'echo polite; exit 5' TERM
        (env -i setsid sh -c 'trap "" TERM; echo up; exec sleep 600' &)
        exec 3<&0; cat <&3 & wait $!
        """;
    Object flags = ending.equals("cap") ? List.of("--max-minutes", "0.15") : List.of();
    try (Running run = box.start(user.isolated(script, flags))) {
      run.firstLine();
      List<ProcessHandle> inside = run.process().descendants().toList();
      assertThat(inside).hasSizeGreaterThan(4);
      switch (ending) {
        case "exit" -> run.finish().expect(0);
        case "term" -> {
          run.process().toHandle().destroy();
          assertThat(run.await().expect(5).out()).contains("polite");
        }
        case "cap" -> assertThat(run.await().expect(42).out()).contains("polite");
        default -> {
          run.process().toHandle().destroyForcibly();
          Await.until(
              "the sandbox to end", () -> inside.stream().noneMatch(IsolationIT::isRunning));
          box.docket("recover").expect(0);
          Files.delete(Path.of("/tmp/.java_pid" + run.process().pid()));
        }
      }
      assertThat(inside).noneMatch(IsolationIT::isRunning);
    }
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).doesNotContain("survivors");
    box.docket("verify", "--require", "isolated").expect(0);
  }

  @Test
  void theSupervisorTakesNoDebuggingTool() throws IOException {
    try (Running run = box.start(user.isolated("echo up; exec cat"))) {
      run.firstLine();
      long supervisor = run.process().pid();
      // With this file there, the signal makes a JVM listen.
      box.write(".attach_pid" + supervisor, "");
      box.start(user.command("sh", "-c", "kill -QUIT " + supervisor)).finish().expect(0);
      Result asked =
          box.start(user.command(Sandbox.JAVA.resolveSibling("jcmd"), supervisor, "VM.version"))
              .finish();
      assertThat(asked.expect(1).out()).doesNotContain("JDK");
      run.finish().expect(0);
    }
  }

  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && ProcessTree.read(process, "stat").matches("(?s).*\\) [^ZX] .*");
  }

  @Test
  void theTerminalWorksButCannotBeTypedInto() throws IOException {
    Needs.program("perl");
    box.write(
        "agent.sh",
        """
        trap 'echo caught; n=1' INT
        stty -g < /dev/tty > /dev/null && perl -e '$c = "x"; print ioctl(STDIN, 0x5412, $c) ? "typed\\n" : "$!\\n"'
        until [ -n "$n" ]; do sleep 0.1; done; sleep 1; echo went on
        """);
    String run =
        user.isolated("exec sh agent.sh").stream()
            .map(Lines::shellWord)
            .collect(Collectors.joining(" "));
    try (Running terminal =
        box.start(
            Sandbox.words(
                "env",
                "--default-signal=INT",
                Needs.program("script"),
                "-qec",
                "exec " + run,
                "/dev/null"))) {
      assertThat(terminal.firstLine()).isEqualTo("Operation not permitted");
      terminal.process().getOutputStream().write(3);
      terminal.process().getOutputStream().flush();
      assertThat(terminal.await().expect(0).out()).containsOnlyOnce("caught").contains("went on");
    }
  }

  @Test
  void theJavaAgentAndAWrappedServerJoinFromInside() throws IOException {
    try (StubServer provider = StubServer.chat()) {
      box.write(
          "App.java",
          """
          import java.net.http.*;
          class App {
            public static void main(String[] args) throws Exception {
              var request = HttpRequest.newBuilder(java.net.URI.create(args[0]))
                  .header("authorization", "Bearer " + System.getenv("OPENAI_API_KEY"))
                  .POST(HttpRequest.BodyPublishers.ofString("{\\"model\\":\\"gpt-5.4\\"}")).build();
              System.out.println(HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()).statusCode());
            }
          }
          """);
      box.write("call", Mcp.call(1, "echo", "{}") + "\n");
      box.write("answer", LiveRun.json("{'jsonrpc':'2.0','id':1,'result':{'content':[]}}\n"));
      String script =
          "java App.java %s/v1/chat/completions; env -i %s mcp -- /bin/sh -c 'read line; /bin/cat answer' < call"
              .formatted(provider.url(), String.join(" ", user.docket()));
      assertThat(user.run(script, provider.as("openai")).expect(0).out())
          .contains("200", "\"result\"");
      assertThat(provider.requests.get(0).headers())
          .containsEntry("authorization", "Bearer " + KEY);
    }
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("calls").longOr(0)).isEqualTo(1);
    assertThat(receipt.get("tools").get("by_provenance").get("wrapper").longOr(0)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "CLAUDE, ANTHROPIC_API_KEY",
    "CODEX, OPENAI_API_KEY",
    "GEMINI, GEMINI_API_KEY",
    "OPENCODE, ANTHROPIC_API_KEY"
  })
  void aRealCodingAgentCompletesATurn(CodingAgent agent, String variable) throws IOException {
    CodingAgent.install(box);
    box.environment.remove("OPENAI_API_KEY");
    box.environment.put(variable, KEY);
    List<String> upstreams =
        Stream.of("openai", "anthropic", "gemini")
            .map(name -> "--upstream=" + name + "=" + ToolCallingProvider.URL)
            .toList();
    List<String> run =
        user.command(user.docket("run", "--isolate", upstreams, "--", agent.command()));
    Result result =
        box.start(
                user.offline(
                    Sandbox.program(
                        ToolCallingProvider.class, "once", box.home.resolve("calls"), run)))
            .finish();
    assertThat(result.expect(0).out()).contains("All done.");
    assertThat(box.work.resolve(ToolCallingProvider.PROOF)).exists();
    Json receipt = box.verifiedReceipt();
    assertThat(receipt.get("totals").get("usage_reported_calls").longOr(0)).isEqualTo(2);
    assertThat(Sandbox.disclosed(receipt)).doesNotContain("key-withheld");
  }

  @ParameterizedTest
  @CsvSource({
    "--ro-bind /dev/null /usr/bin/bwrap, apt install bubblewrap",
    "--disable-userns, allow unprivileged user namespaces"
  })
  void whereThereCanBeNoIsolationTheRunIsRefused(String lack, String remedy) throws IOException {
    List<String> machine = List.of(("bwrap --unshare-user --dev-bind / / " + lack).split(" "));
    Result run =
        box.start(user.command(machine, user.docket("run", "--isolate", "--", "touch", "ran")))
            .finish();
    assertThat(run.expect(43).err()).contains(remedy);
    assertThat(box.work).isEmptyDirectory();
    assertThat(box.start(user.command(machine, user.docket("doctor"))).finish().expect(0).out())
        .contains(remedy);
  }

  @Test
  void aDirectoryThatCannotBeHiddenIsRefused() throws IOException {
    assertThat(box.docket("doctor").expect(0).out()).contains("--isolate is available");
    assertThat(user.run("touch ran", "--docket-dir", ".").expect(43).err())
        .contains("holds the working directory");
    Files.createSymbolicLink(
        box.work.resolve(".docket"), Files.createDirectory(box.home.resolve("elsewhere")));
    assertThat(user.run("touch ran").expect(43).err()).contains("is a link");
    assertThat(box.work.resolve("ran")).doesNotExist();
  }
}
