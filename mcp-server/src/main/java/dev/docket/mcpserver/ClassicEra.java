package dev.docket.mcpserver;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Serves the revisions up to 2025-11-25. The tools keep no state, so no session is needed. */
final class ClassicEra implements Era, McpStatelessServerTransport {
  private final Toolbox box;
  private @Nullable McpStatelessServerHandler handler;

  ClassicEra(Toolbox box, String version) {
    this.box = box;
    McpServer.StatelessSyncSpecification server =
        McpServer.sync(this)
            .serverInfo("docket", version)
            .jsonMapper(box.mapper())
            .jsonSchemaValidator(Toolbox.CHECKED_BY_THE_TOOLBOX)
            .immediateExecution(true)
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build());
    for (Tool tool : box.tools()) {
      server.toolCall(
          box.definition(tool, McpSchema.Tool.class),
          (context, request) ->
              box.call(tool, request.arguments(), McpSchema.CallToolResult.class));
    }
    server.build();
  }

  @Override
  public Flux<?> answer(String request) throws IOException {
    return requireNonNull(handler)
        .handleRequest(
            McpTransportContext.EMPTY,
            box.mapper().readValue(request, McpSchema.JSONRPCRequest.class))
        .flux();
  }

  @Override
  public void setMcpHandler(McpStatelessServerHandler given) {
    handler = given;
  }

  @Override
  public List<String> protocolVersions() {
    return List.of(
        ProtocolVersions.MCP_2024_11_05,
        ProtocolVersions.MCP_2025_03_26,
        ProtocolVersions.MCP_2025_06_18,
        ProtocolVersions.MCP_2025_11_25);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }
}
