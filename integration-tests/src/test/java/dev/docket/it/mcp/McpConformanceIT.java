package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Loopback;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The official suite, run against the fixture directly and through Docket. */
class McpConformanceIT {
  private static final String TOKEN = "conformance-token";
  private static final List<String> REVISIONS = List.of("2025-11-25", "2026-07-28");
  private static final Map<String, String> WAYS =
      Map.of(
          "direct", "http://127.0.0.1:3001/mcp",
          "remote", "http://127.0.0.1:4000/" + TOKEN + "/mcp/remote",
          "local", "http://127.0.0.1:4000/" + TOKEN + "/mcp/local");

  /** Runs inside the namespace, whose ports are all free. */
  public static void main(String[] arguments) throws IOException {
    Sandbox box = new Sandbox(Path.of(arguments[0]));
    box.environment.put("DOCKET_TOKEN", TOKEN);
    Path policy =
        box.write(
            "p.toml",
            Mcp.remote("remote", WAYS.get("direct")) + Mcp.local("local", Mcp.fixture("stdio")));
    try (Running fixture = box.start(Mcp.fixture("http", 3001));
        Running docket = box.start(Sandbox.command("serve", "--port", 4000, "-p", policy))) {
      System.out.println(fixture.firstLine() + docket.firstLine());
      for (String revision : REVISIONS) {
        for (Map.Entry<String, String> way : WAYS.entrySet()) {
          System.out.println(
              box.start(
                      Mcp.installed(
                          "conformance",
                          "server",
                          "--url",
                          way.getValue(),
                          "--requirements",
                          revision,
                          "-o",
                          way.getKey() + revision))
                  .finish()
                  .err());
        }
      }
      docket.process().toHandle().destroy();
      docket.await().expect(0);
    }
  }

  @Test
  void everyCheckHasTheSameStatusThroughDocket(@TempDir Path root) throws IOException {
    Sandbox box = new Sandbox(root);
    Mcp.installed("conformance");
    box.environment.put("JAVA_TOOL_OPTIONS", "-Ddocket.root=" + Needs.ROOT);
    box.start(Loopback.only(Sandbox.program(McpConformanceIT.class, root))).finish().expect(0);
    box.environment.remove("JAVA_TOOL_OPTIONS");
    for (String revision : REVISIONS) {
      List<String> direct = statuses(box.work.resolve("direct" + revision));
      long passed = direct.stream().filter(check -> check.endsWith("SUCCESS")).count();
      long failed = direct.stream().filter(check -> check.endsWith("FAILURE")).count();
      System.out.println(
          revision + ": " + passed + " checks passed directly, and " + failed + " failed");
      assertThat(passed).isGreaterThan(Math.max(70, 3 * failed));
      assertThat(statuses(box.work.resolve("remote" + revision)))
          .containsExactlyInAnyOrderElementsOf(direct);
      // Over stdio the stream is Docket's own, which it neither closes early nor makes resumable.
      Predicate<String> comparable = check -> !check.contains("sse-polling");
      assertThat(statuses(box.work.resolve("local" + revision)).stream().filter(comparable))
          .containsAll(
              direct.stream()
                  .filter(comparable)
                  .filter(check -> check.endsWith("SUCCESS"))
                  .toList());
    }
    assertThat(box.verifiedReceipt().get("tools").get("calls").longOr(0)).isGreaterThan(50);
  }

  private static List<String> statuses(Path results) throws IOException {
    List<String> statuses = new ArrayList<>();
    try (Stream<Path> files = Files.walk(results)) {
      for (Path file : files.filter(path -> path.endsWith("checks.json")).toList()) {
        String scenario =
            file.getParent().getFileName().toString().replaceFirst("-\\d{4}-\\d\\d-\\d\\dT.*", "");
        for (Json check : JsonReader.parse(Sandbox.read(file)).items()) {
          statuses.add(scenario + " " + check.get("id").text() + " " + check.get("status").text());
        }
      }
    }
    return statuses;
  }
}
