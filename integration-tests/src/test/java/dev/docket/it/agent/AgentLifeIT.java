package dev.docket.it.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.gateway.provider.Provider;
import dev.docket.it.harness.Await;
import dev.docket.it.harness.Launcher;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.PrivateCa;
import dev.docket.it.harness.Result;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.it.harness.StubServer;
import dev.docket.javaagent.link.ModelTraffic;
import dev.docket.javaagent.link.Target;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.supervisor.process.ProcessTree;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a JVM joins a run, is held to it, and leaves it. */
class AgentLifeIT extends SandboxTest {
  private StubServer provider;
  private String chat;

  @BeforeEach
  void startProvider() throws IOException {
    provider = StubServer.chat();
    chat = provider.url() + "/v1/chat/completions";
  }

  @AfterEach
  void stopProvider() throws IOException {
    provider.close();
  }

  private Running start(Object... arguments) throws IOException {
    return box.start(Jvm.command(box, 17, arguments));
  }

  private long calls() throws IOException {
    return Jvm.total(box.verifiedReceipt(), "calls");
  }

  @Test
  void shutdownHooksAndChildProcessesAreInTheSameReceipt() throws Exception {
    box.environment.put(
        "JAVA_TOOL_OPTIONS", "'" + Jvm.agent("max-usd=5", "label=fix, then test") + "'");
    Result result =
        start(
                Jvm.plain(
                    "post-at-exit",
                    chat,
                    "spawn",
                    Jvm.command(box, 17, Jvm.plain("post", chat, "exit", 7))))
            .finish()
            .expect(7);
    assertThat(result.out()).isEqualTo("200\n200\n");
    assertThat(result.err()).contains("receipt");
    assertThat(calls()).isEqualTo(2);
    assertThat(box.events("session.end").get(0).get("exit_code").longOr(0)).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kill", "deny"})
  void aCrossedCapStopsOrRefuses(String onBreach) throws Exception {
    try (Running app =
        start(
            Jvm.agent("max-usd=0.001", "on-breach=" + onBreach),
            Jvm.plain(
                "post-at-exit",
                provider.url() + "/bye",
                "post",
                chat,
                onBreach.equals("kill") ? List.of("wait") : List.of("post", chat)))) {
      assertThat(app.await().expect(42).out())
          .isEqualTo(onBreach.equals("kill") ? "200\n200\n" : "200\n402\n200\n");
    }
    assertThat(calls()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "INT"})
  void aSignalToTheWholeGroupLeavesAReceiptAndNoProcess(String signal) throws Exception {
    try (Running app =
        box.start(
            Sandbox.words(
                Needs.program("setsid"),
                "env",
                "--default-signal=INT",
                Jvm.command(box, 17, Jvm.agent(), Jvm.plain("post", chat, "wait"))))) {
      assertThat(app.firstLine()).isEqualTo("200");
      ProcessHandle sideCar = app.process().children().findFirst().orElseThrow();
      box.start(List.of("bash", "-c", "kill -s " + signal + " -- -" + app.process().pid()))
          .finish()
          .expect(0);
      app.await().expect(signal.equals("INT") ? 130 : 137);
      Await.until("the side-car to end", () -> sideCar.info().command().isEmpty());
    }
    assertThat(calls()).isEqualTo(1);
  }

  @Test
  void withoutItsSupervisorOnlyModelCallsFail() throws Exception {
    try (Running app =
        start(
            Jvm.agent(),
            Jvm.plain("post", chat, "wait", "post", chat, "post", provider.url() + "/other"))) {
      app.firstLine();
      ProcessHandle sideCar = app.process().children().findFirst().orElseThrow();
      sideCar.destroyForcibly();
      sideCar.onExit().get();
      assertThat(app.finish().out()).isEqualTo("200\nfailed\n200\n");
    }
    assertThat(provider.requests).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "max-uds=5,max-usd",
    "docket-dir=hosts/below,docket-dir",
    "tls-ca=host=missing.pem,tls-ca"
  })
  void aBadOptionStopsTheJvmBeforeMain(String option, String named) throws Exception {
    Result result = start(Jvm.agent(option), Jvm.plain("post", chat)).finish();
    assertThat(result.exit()).isIn(2, 43);
    assertThat(result.err()).contains(named);
    assertThat(result.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"--label=attached,2", "--no-java-agent,1"})
  void docketRunAttachesThroughAShellAndCountsOnce(String flag, int metered) throws Exception {
    box.docket(
            "run",
            flag,
            provider.as("openai"),
            "--",
            "sh",
            "-c",
            "\"$@\"",
            "sh",
            Jvm.command(box, 17, Jvm.plain("post", chat, "post", "OPENAI_BASE_URL")))
        .expect(0);
    assertThat(calls()).isEqualTo(metered);
  }

  @Test
  void docketRunAttachesThroughMaven() throws Exception {
    // The build has fetched this plugin for itself.
    String version =
        Sandbox.read(Needs.ROOT.resolve("supervisor/pom.xml"))
            .replaceFirst("(?s).*exec-maven-plugin</artifactId>\\s*<version>([^<]+).*", "$1");
    box.write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId><version>1</version></project>");
    box.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    box.docket(
            "run",
            "--",
            Needs.program("mvn"),
            List.of(
                "-q", "-o", "-llr", "-Dmaven.repo.local=" + System.getProperty("docket.libraries")),
            "org.codehaus.mojo:exec-maven-plugin:" + version + ":exec",
            "-Dexec.executable=" + Sandbox.JAVA,
            "-Dexec.args='" + String.join("' '", Jvm.plain("post", chat)) + "'")
        .expect(0);
    assertThat(calls()).isEqualTo(1);
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"[caps],0", "[files],1"})
  void filesAreWatchedOnlyIfThePolicyAsks(String section, int changes) throws Exception {
    box.write("p.toml", section + "\n");
    start(Jvm.agent("policy=p.toml"), Jvm.plain("spawn", "touch", "new")).finish().expect(0);
    box.verifiedReceipt();
    assertThat(box.events("fs.change"))
        .hasSize(changes)
        .allMatch(change -> change.get("path").is("new"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOuterRunsEgressBindsANestedApplication(boolean byAgent) throws Exception {
    try (StubServer other = StubServer.chat()) {
      box.write("p.toml", "[egress]\nallow = ['127.0.0.1:" + provider.port() + "']\n");
      List<String> steps = Jvm.plain("post", provider.url() + "/a", "post", other.url() + "/b");
      List<String> inner =
          byAgent
              ? Sandbox.words(
                  "env", "-i", Jvm.command(box, 17, Jvm.agent("docket-dir=inner"), steps))
              : Sandbox.command("run", "--docket-dir=inner", "--", Jvm.command(box, 17, steps));
      assertThat(box.docket("run", "--policy=p.toml", "--", inner).expect(0).out())
          .isEqualTo("200\n403\n");
      assertThat(other.requests).isEmpty();
      assertThat(box.events("net.denied")).hasSize(1);
    }
  }

  @Test
  void anEmptyEgressSectionHoldsToTheDefaultHosts() throws Exception {
    box.write("p.toml", "[egress]\n");
    List<String> app =
        Jvm.command(
            box,
            17,
            Jvm.agent("policy=p.toml"),
            Jvm.plain("post", "http://other.test:" + provider.port() + "/a"));
    box.write("hosts", "127.0.0.1 localhost other.test\n");
    assertThat(box.start(app).finish().out()).isEqualTo("403\n");
  }

  @Test
  void theClassArchivesMakerBelongsToNoRunAndEndsByItself() throws Exception {
    box.environment.remove(Launcher.NO_ARCHIVE);
    box.environment.remove(Sandbox.NO_PRACTICE);
    List<String> app =
        Jvm.command(box, 17, Jvm.agent("docket-dir=inner"), Jvm.plain("post", chat, "wait"));
    try (Running run = box.start(Sandbox.command("run", "--", app))) {
      run.firstLine();
      assertThat(run.process().descendants()).as("the application and its side-car").hasSize(2);
      assertThat(run.finish().expect(0).err()).doesNotContain("Still running");
    }
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).isEmpty();
    String archive = Launcher.awaitClassArchive(box).toRealPath().toString();
    Await.until(
        "the maker to end",
        () ->
            ProcessHandle.allProcesses()
                .noneMatch(any -> ProcessTree.read(any, "cmdline").contains(box.home.toString())));

    try (Running again = box.start(app)) {
      again.firstLine();
      assertThat(ProcessTree.read(again.process().children().findFirst().orElseThrow(), "maps"))
          .contains(archive);
      again.finish().expect(0);
    }
  }

  @Test
  void aJvmWithAStrippedEnvironmentFindsItsAncestorsRun() throws Exception {
    box.docket("run", "--", "env", "-i", Jvm.command(box, 17, Jvm.agent(), Jvm.plain("post", chat)))
        .expect(0);
    assertThat(calls()).isEqualTo(1);
    assertThat(box.events("model.response")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInnerRunsCallsAreAlsoTheOuterRuns(boolean byAgent) throws Exception {
    List<String> steps = Jvm.plain("post", chat, "post", "OPENAI_BASE_URL", "post", chat);
    List<String> inner =
        byAgent
            ? Jvm.command(
                box, 17, Jvm.agent("docket-dir=inner", "upstream=openai=" + provider.url()), steps)
            : Sandbox.command(
                "run",
                "--docket-dir=inner",
                provider.as("openai"),
                "--",
                Jvm.command(box, 17, steps));
    assertThat(box.docket("run", "--max-calls=2", "--on-breach=deny", "--", inner).expect(42).out())
        .isEqualTo("200\n200\n402\n");
    assertThat(calls()).isEqualTo(2);
    assertThat(
            Jvm.total(
                JsonReader.parse(
                    Sandbox.read(new DocketDirectory(box.work.resolve("inner")).latestReceipt())),
                "calls"))
        .isEqualTo(2);
  }

  @Test
  void aPrivateCaAndAClientKeyAreGivenPerHost() throws Exception {
    PrivateCa ca = PrivateCa.create(temp, "localhost");
    box.environment.put("DOCKET_TLS_KEY_PASSWORD", PrivateCa.PASSWORD);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(ca.load(), PrivateCa.PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(ca.load());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    StubServer.Handler demanding =
        (request, wire) -> {
          SSLSocket socket = (SSLSocket) wire.socket();
          wire.json(
              socket.getSession().getPeerCertificates().length == 1 ? 200 : 401,
              StubServer.chatAnswer(1, 1));
        };
    try (StubServer server = new StubServer(new NeedingClientKeys(context), demanding)) {
      List<String> program = Jvm.plain("post", server.url() + "/v1/chat/completions");
      assertThat(start(Jvm.agent(), program).finish().out())
          .contains("502", "--tls-ca localhost=FILE", "--tls-key");
      assertThat(
              start(
                      Jvm.agent(
                          "tls-ca=localhost=" + ca.pem(), "tls-key=localhost=" + ca.keyStore()),
                      program)
                  .finish()
                  .out())
          .isEqualTo("200\n");
      assertThat(
              start(
                      Jvm.agent(),
                      Jvm.trusting(ca),
                      "-Djavax.net.ssl.keyStore=" + ca.keyStore(),
                      "-Djavax.net.ssl.keyStorePassword=" + PrivateCa.PASSWORD,
                      program)
                  .finish()
                  .out())
          .isEqualTo("200\n");
    }
  }

  private static final class NeedingClientKeys extends javax.net.ServerSocketFactory {
    private final SSLContext context;

    NeedingClientKeys(SSLContext context) {
      this.context = context;
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog, InetAddress address)
        throws IOException {
      SSLServerSocket socket =
          (SSLServerSocket)
              context.getServerSocketFactory().createServerSocket(port, backlog, address);
      socket.setNeedClientAuth(true);
      return socket;
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog) throws IOException {
      return createServerSocket(port, backlog, InetAddress.getLoopbackAddress());
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
      return createServerSocket(port, 1);
    }
  }

  @ParameterizedTest
  @CsvSource({"max-calls=5,pong", "max-usd=5,403"})
  void aWebSocketIsRelayedUnlessACapNeedsItMetered(String cap, String printed) throws Exception {
    StubServer.Handler echo =
        (request, wire) -> {
          byte[] key =
              (request.headers().get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")
                  .getBytes(UTF_8);
          wire.raw(
              "HTTP/1.1 101 X\r\n"
                  + "upgrade: websocket\r\n"
                  + "connection: Upgrade\r\n"
                  + "sec-websocket-accept: "
                  + Base64.getEncoder()
                      .encodeToString(MessageDigest.getInstance("SHA-1").digest(key))
                  + "\r\n\r\n");
          wire.socket().getInputStream().readNBytes(10);
          wire.raw(new byte[] {(byte) 0x81, 4, 'p', 'o', 'n', 'g'});
          wire.stall();
        };
    try (StubServer server = new StubServer(echo)) {
      assertThat(
              start(
                      Jvm.agent(cap),
                      Jvm.plain(
                          "socket",
                          "ws://127.0.0.1:" + server.port() + "/v1/realtime?model=gpt-realtime"))
                  .finish()
                  .out())
          .isEqualTo(printed + "\n");
      assertThat(Sandbox.disclosed(box.verifiedReceipt()).contains("unmetered-call"))
          .isEqualTo(printed.equals("pong"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOpenTelemetryAgentMayComeBeforeOrAfter(boolean before) throws Exception {
    box.environment.putAll(
        Map.of(
            "OTEL_TRACES_EXPORTER",
            "console",
            "OTEL_METRICS_EXPORTER",
            "none",
            "OTEL_LOGS_EXPORTER",
            "none"));
    Result result =
        start(
                before
                    ? List.of(Jvm.openTelemetry(), Jvm.agent())
                    : List.of(Jvm.agent(), Jvm.openTelemetry()),
                Jvm.plain("post", chat))
            .finish()
            .expect(0);
    assertThat(result.err()).contains("url.full=" + chat);
    assertThat(calls()).isEqualTo(1);
  }

  @Test
  void aNamedModuleIsMeteredAndAnUnfitClientIsDisclosed() throws Exception {
    Path[] sources = {
      box.write("src/module-info.java", "module app { requires java.net.http; }"),
      box.write("src/okhttp3/Address.java", "package okhttp3; public class Address {}"),
      box.write(
          "src/app/Main.java",
          "package app; public class Main { public static void main(String[] a) throws Exception {"
              + " new okhttp3.Address();"
              + " java.net.http.HttpClient.newHttpClient().send(java.net.http.HttpRequest.newBuilder(java.net.URI.create(a[0])).POST(java.net.http.HttpRequest.BodyPublishers.ofString(\"{}\")).build(),"
              + " java.net.http.HttpResponse.BodyHandlers.discarding()); } }")
    };
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    Sandbox.words("--release", 17, "-d", box.work.resolve("mods"), List.of(sources))
                        .toArray(String[]::new)))
        .isZero();
    assertThat(
            start(Jvm.agent(), "-p", "mods", "-m", "app/app.Main", chat).finish().expect(0).err())
        .contains("warning: what goes through okhttp");
    assertThat(calls()).isEqualTo(1);
    assertThat(Sandbox.disclosed(box.verifiedReceipt())).containsExactly("hook-gap");
  }

  @Test
  void aJvmOlderThan17StillStarts() throws Exception {
    Result result = box.docket("run", "--", Needs.java(11), "-version").expect(0);
    assertThat(result.err()).contains("needs Java 17", "version \"11");
  }

  @Test
  void theAgentKnowsEveryProvidersHost() {
    assertThat(Provider.KNOWN)
        .filteredOn(known -> known.origin() != null && known.origin().startsWith("https"))
        .allMatch(
            known -> ModelTraffic.matches("GET", Target.parse(known.origin()), header -> false));
  }
}
