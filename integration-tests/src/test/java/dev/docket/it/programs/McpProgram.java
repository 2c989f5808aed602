package dev.docket.it.programs;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Calls one tool at a server's URL, one at the gateway, and one on a command's standard input. */
public final class McpProgram {
  private McpProgram() {}

  public static void main(String[] args) {
    URI gateway = URI.create(System.getenv("DOCKET_PROXY_URL"));
    call("direct", HttpClientStreamableHttpTransport.builder(args[0]).build());
    call(
        "proxied",
        HttpClientStreamableHttpTransport.builder("http://" + gateway.getAuthority())
            .endpoint(gateway.getPath() + "mcp/stub")
            .build());
    call(
        "wrapped",
        new StdioClientTransport(
            ServerParameters.builder(args[1]).args(List.of(args).subList(2, args.length)).build(),
            McpJsonDefaults.getMapper()));
    System.exit(0);
  }

  private static void call(String tool, McpClientTransport transport) {
    try (McpSyncClient client =
        McpClient.sync(transport)
            .requestTimeout(Duration.ofMinutes(1))
            .initializationTimeout(Duration.ofMinutes(1))
            .jsonSchemaValidator(
                (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid(null))
            .build()) {
      client.initialize();
      client.callTool(new McpSchema.CallToolRequest(tool, Map.of(), null));
    }
  }
}
