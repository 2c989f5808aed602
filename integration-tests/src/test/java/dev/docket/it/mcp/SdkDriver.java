package dev.docket.it.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.it.harness.Await;
import dev.docket.it.harness.LiveRun;
import dev.docket.it.harness.Needs;
import dev.docket.it.harness.Running;
import dev.docket.it.harness.Sandbox;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonText;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An agent under {@code docket run}, in a namespace: it calls a model, and drives real servers with
 * real clients.
 */
final class SdkDriver {
  private SdkDriver() {}

  public static void main(String[] arguments) throws IOException {
    Sandbox box = new Sandbox(Path.of(arguments[0]));
    URI gateway = URI.create(System.getenv("DOCKET_PROXY_URL"));
    Path file = box.write("greeting.txt", "héllo");
    box.environment.put("PATH", Mcp.node().getParent() + ":/usr/bin:/bin");
    List<String> everything =
        wrapped(box, "everything", Mcp.installed("mcp-server-everything", "stdio"));
    List<String> files = wrapped(box, "files", Mcp.installed("mcp-server-filesystem", box.work));
    try (Running http =
            box.start(
                Sandbox.words(
                    "env", "PORT=3001", Mcp.installed("mcp-server-everything", "streamableHttp")));
        Running sse =
            box.start(
                Sandbox.words("env", "PORT=3002", Mcp.installed("mcp-server-everything", "sse")));
        Running model = box.start(Sandbox.command("fake-upstream", "--port", 3003))) {
      Mcp.awaitPort(3001);
      Mcp.awaitPort(3002);
      Mcp.awaitPort(3003);
      HttpRequest chat =
          HttpRequest.newBuilder(gateway.resolve(LiveRun.CHAT))
              .POST(HttpRequest.BodyPublishers.ofString(LiveRun.chat("")))
              .build();
      assertThat(
              LiveRun.HTTP
                  .sendAsync(chat, HttpResponse.BodyHandlers.discarding())
                  .join()
                  .statusCode())
          .as(model.err())
          .isEqualTo(200);

      try (McpSyncClient client = client(stdio(files), new AtomicInteger())) {
        assertThat(call(client, "read_text_file", Map.of("path", file.toString())))
            .contains("héllo");
        assertThat(
                client
                    .callTool(
                        new McpSchema.CallToolRequest(
                            "read_text_file", Map.of("path", box.home + "/outside"), null))
                    .isError())
            .isTrue();
      }
      drive(stdio(everything));
      String base = "http://" + gateway.getAuthority();
      for (String server : List.of("http", "local")) {
        drive(
            HttpClientStreamableHttpTransport.builder(base)
                .endpoint(gateway.getPath() + "mcp/" + server)
                .build());
      }
      drive(
          HttpClientSseClientTransport.builder(base)
              .sseEndpoint(gateway.getPath() + "mcp/sse")
              .build());

      Path config =
          box.write(
              "inspector.json",
              JsonText.compact(
                  Json.object()
                      .put(
                          "mcpServers",
                          Json.object()
                              .put("everything", Mcp.entry(everything))
                              .put("files", Mcp.entry(files)))));
      converse(
          box,
          Mcp.entry(everything),
          remote("streamable-http", gateway + "mcp/http"),
          remote("streamable-http", gateway + "mcp/local"),
          remote("sse", gateway + "mcp/sse"));
      List<String> echo = List.of("--tool-name", "echo", "--tool-arg", "message=hi");
      assertThat(inspect(box, "--config", config, "--server", "everything", echo))
          .contains("Echo: hi");
      assertThat(
              inspect(
                  box,
                  "--config",
                  config,
                  "--server",
                  "files",
                  "--tool-name",
                  "read_text_file",
                  "--tool-arg",
                  "path=" + file))
          .contains("héllo");
      assertThat(inspect(box, gateway + "mcp/http", "--transport", "http", echo))
          .as(http.err())
          .contains("Echo: hi");
      assertThat(inspect(box, gateway + "mcp/sse", "--transport", "sse", echo))
          .as(sse.err())
          .contains("Echo: hi");
      assertThat(
              inspect(
                  box,
                  gateway + "mcp/local",
                  "--transport",
                  "http",
                  "--tool-name",
                  "trigger-long-running-operation",
                  "--tool-arg",
                  "duration=0.2",
                  "steps=2"))
          .contains("completed");
    }
    System.exit(0);
  }

  /** With the environment stripped, as clients do it. */
  private static List<String> wrapped(Sandbox box, String name, List<String> server) {
    return Sandbox.words(
        "/usr/bin/env",
        "-i",
        "HOME=" + box.home,
        Sandbox.command("mcp", "--name", name, "--", server));
  }

  /** Has the Inspector's own client answer a server's questions, and follow its progress. */
  private static void converse(Sandbox box, Json... servers) throws IOException {
    Json heard =
        box.start(
                Sandbox.words(
                    Mcp.node(),
                    Needs.ROOT.resolve("integration-tests/src/test/resources/mcp/inspector.mjs"),
                    Needs.tool("mcp/node_modules/@modelcontextprotocol/inspector"),
                    JsonText.compact(new Json.Array(List.of(servers)))))
            .finish()
            .expect(0)
            .json();
    assertThat(heard.items())
        .hasSameSizeAs(servers)
        .allSatisfy(
            server -> {
              assertThat(server.get("sampled").text()).contains("inspector's words");
              assertThat(server.get("elicited").text()).contains("inspector's name");
              assertThat(server.get("progress").items())
                  .extracting(step -> step.longOr(0))
                  .startsWith(1L)
                  .isSorted()
                  .doesNotHaveDuplicates();
            });
  }

  private static Json remote(String type, String url) {
    return Json.object().put("type", type).put("url", url);
  }

  private static String inspect(Sandbox box, Object... arguments) throws IOException {
    return box.start(
            Mcp.installed("mcp-inspector", "--cli", List.of(arguments), "--method", "tools/call"))
        .finish()
        .expect(0)
        .out();
  }

  private static McpClientTransport stdio(List<String> command) {
    return new StdioClientTransport(
        ServerParameters.builder(command.get(0)).args(command.subList(1, command.size())).build(),
        McpJsonDefaults.getMapper());
  }

  private static McpSyncClient client(McpClientTransport transport, AtomicInteger progress) {
    McpSyncClient client =
        McpClient.sync(transport)
            .requestTimeout(Duration.ofMinutes(1))
            .initializationTimeout(Duration.ofMinutes(1))
            .jsonSchemaValidator(
                (schema, value) ->
                    io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse
                        .asValid(null))
            .capabilities(McpSchema.ClientCapabilities.builder().sampling().elicitation().build())
            .sampling(
                request ->
                    new McpSchema.CreateMessageResult(
                        McpSchema.Role.ASSISTANT,
                        new McpSchema.TextContent(null, "sampled words", null),
                        "m",
                        McpSchema.CreateMessageResult.StopReason.END_TURN,
                        null))
            .elicitation(
                request ->
                    new McpSchema.ElicitResult(
                        McpSchema.ElicitResult.Action.ACCEPT,
                        Map.of("name", "elicited name"),
                        null))
            .progressConsumer(
                note -> progress.addAndGet(note.progressToken().equals("mine") ? 1 : 0))
            .build();
    client.initialize();
    return client;
  }

  private static void drive(McpClientTransport transport) {
    AtomicInteger progress = new AtomicInteger();
    try (McpSyncClient client = client(transport, progress)) {
      Await.until(
          "the tools that need capabilities",
          () -> client.listTools().toString().contains("trigger-sampling-request"));
      assertThat(client.listTools().tools())
          .extracting(McpSchema.Tool::name)
          .contains("echo")
          .doesNotContain("get-env");
      assertThat(call(client, "get-env", Map.of())).contains("Docket refused");
      assertThat(call(client, "trigger-sampling-request", Map.of("prompt", "hi")))
          .contains("sampled words");
      assertThat(call(client, "trigger-elicitation-request", Map.of())).contains("elicited name");
      assertThat(
              call(client, "trigger-long-running-operation", Map.of("duration", 0.2, "steps", 4)))
          .contains("completed");
      Await.until("four steps of progress", () -> progress.get() == 4);
      assertThat(client.readResource(client.listResources().resources().get(0)).contents())
          .isNotEmpty();
    }
  }

  private static String call(McpSyncClient client, String tool, Map<String, Object> arguments) {
    return client
        .callTool(new McpSchema.CallToolRequest(tool, arguments, Map.of("progressToken", "mine")))
        .content()
        .toString();
  }
}
