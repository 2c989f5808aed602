package dev.docket.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.it.harness.SandboxTest;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The chart and the compose file, rendered by their own tools. What they would run in a container
 * is run here as processes, from the archive that the image installs.
 */
class ContainersIT extends SandboxTest {
  private static final Path DEPLOY = Needs.ROOT.resolve("deploy");
  private static final String TOKEN = "0123456789abcdef0123";

  private String port;

  @BeforeEach
  void installAsTheImageDoes() throws IOException {
    String name = "docket-" + System.getProperty("docket.version");
    box.start(Sandbox.words("tar", "xzf", Sandbox.JAR.resolveSibling(name + ".tar.gz"), "-C", temp))
        .finish()
        .expect(0);
    Needs.program("curl");
    box.environment.merge(
        "PATH",
        temp.resolve(name + "/bin") + ":" + Needs.tool("deploy/bin"),
        (rest, first) -> first + ":" + rest);
    // A home that does not exist yet keeps the launcher from archiving classes in the background.
    box.environment.put("DOCKET_HOME", temp.resolve("docket-home").toString());
    box.environment.put("TINI_SUBREAPER", "1");
    box.environment.put("DOCKET_TOKEN", TOKEN);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = Integer.toString(free.getLocalPort());
    }
  }

  private Running start(Object... words) throws IOException {
    return box.start(Sandbox.words("env", List.of(words)));
  }

  /** One manifest, which Helm itself turns into JSON. */
  private Json render(String template, String values) throws IOException {
    Path file = box.write("values.json", LiveRun.json(values));
    start("helm", "lint", "--strict", DEPLOY.resolve("chart"), "-f", file).finish().expect(0);
    box.write("json/Chart.yaml", "apiVersion: v2\nname: json\nversion: 1.0.0\n");
    box.write("json/templates/json.yaml", "{{ .Values.text | fromYaml | toJson }}");
    Path yaml =
        box.write(
            "manifest.yaml",
            start(
                    "helm",
                    "template",
                    "a",
                    DEPLOY.resolve("chart"),
                    "-f",
                    file,
                    "-s",
                    "templates/" + template)
                .finish()
                .expect(0)
                .out());
    String json =
        start("helm", "template", "json", "--set-file", "text=" + yaml).finish().expect(0).out();
    return JsonReader.parse(json.substring(json.indexOf('{')));
  }

  /** A container's word, with its variables, volumes and port turned into this test's. */
  private String local(Json word) {
    return word.textOr("")
        .replace("$(POD_NAME)", "pod")
        .replace("$(DOCKET_TOKEN)", TOKEN)
        .replace("$$", "$")
        .replace("8787", port)
        .replace("=/etc/docket", "=" + DEPLOY)
        .replace("=/evidence", "=evidence");
  }

  private List<String> words(Json list) {
    return list.items().stream().map(this::local).toList();
  }

  private void stopAndVerify(Running container, int exitCode) throws IOException {
    container.process().destroy();
    container.await().expect(exitCode);
    assertThat(box.docket("verify", "evidence").expect(0).out()).doesNotContain("recovered");
  }

  @Test
  void theSideCarAnswersItsProbesAndWritesItsReceiptOnTerm() throws Exception {
    Json pod =
        render(
                "side-car.yaml",
                "{'mode':'side-car','poolSecret':'p','agent':{'image':'app','secret':'keys','command':['app']}}")
            .get("spec")
            .get("template")
            .get("spec");
    assertThat(pod.get("securityContext").get("runAsNonRoot").isTrue()).isTrue();
    Json gateway = pod.get("initContainers").items().get(0);
    assertThat(gateway.get("image").text())
        .isEqualTo("docket:" + System.getProperty("docket.version"));
    try (Running container = start(words(gateway.get("command")), words(gateway.get("args")))) {
      Await.until(
          "the gateway",
          () -> container.err().contains("serving") || !container.process().isAlive());
      for (Json variable : pod.get("containers").items().get(0).get("env").items()) {
        if (variable.get("value").exists()) {
          assertThat(container.out().lines())
              .contains(variable.get("name").text() + "=" + local(variable.get("value")));
        }
      }
      for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
        start(words(gateway.get(probe).get("exec").get("command"))).finish().expect(0);
      }
      stopAndVerify(container, 0);
    }
  }

  @Test
  void theJobsInitReapsOrphansAndTermLeavesAReceipt() throws Exception {
    Json agent =
        render(
                "job.yaml",
                "{'flags':['--label=a: b'],'agent':{'image':'app','command':['sh','-c','(sleep 600"
                    + " & echo $!); exec sleep 600']}}")
            .get("spec")
            .get("template")
            .get("spec")
            .get("containers")
            .items()
            .get(0);
    try (Running container = start(words(agent.get("command")), words(agent.get("args")))) {
      ProcessHandle orphan = ProcessHandle.of(Long.parseLong(container.firstLine())).orElseThrow();
      Await.until(
          "its adoption",
          () -> orphan.parent().equals(Optional.of(container.process().toHandle())));
      orphan.destroy();
      Await.until("it to be reaped", () -> !Files.exists(Path.of("/proc/" + orphan.pid())));
      stopAndVerify(container, 143);
    }
  }

  @Test
  void theChartNamesWhatIsMissingOrMisspelt() throws Exception {
    Path chart = DEPLOY.resolve("chart");
    assertThat(start("helm", "template", chart, "--set=agent.image=app").finish().expect(1).err())
        .contains("agent.command");
    assertThat(start("helm", "template", chart, "--set=polcy=x").finish().expect(1).err())
        .contains("polcy");
  }

  @Test
  void theComposedGatewayIsHealthyAtTheAgentsUrls() throws Exception {
    Json services =
        start(
                "AGENT_IMAGE=app",
                "docker-compose",
                "-f",
                DEPLOY.resolve("compose.yaml"),
                "config",
                "--format=json")
            .finish()
            .expect(0)
            .json()
            .get("services");
    Json gateway = services.get("gateway");
    try (Running container = start("tini", "--", "docket", words(gateway.get("command")))) {
      Await.until(
          "the gateway",
          () -> container.err().contains("serving") || !container.process().isAlive());
      for (String name : List.of("DOCKET_PROXY_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL")) {
        assertThat(container.out().lines())
            .contains(name + "=" + local(services.get("agent").get("environment").get(name)));
      }
      start(words(gateway.get("healthcheck").get("test")).stream().skip(1).toList())
          .finish()
          .expect(0);
      stopAndVerify(container, 0);
    }
  }
}
