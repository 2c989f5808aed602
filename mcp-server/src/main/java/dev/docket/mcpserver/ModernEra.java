package dev.docket.mcpserver;

import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Serves the stateless revision, 2026-07-28. */
final class ModernEra implements Era, McpSyncToolRepository {
  private final Toolbox box;
  private final Map<String, McpSyncTool> tools = new LinkedHashMap<>();
  private final McpServer server;

  ModernEra(Toolbox box, String version) {
    this.box = box;
    for (Tool tool : box.tools()) {
      tools.put(
          tool.definition().name(),
          McpSyncTool.of(
              box.definition(tool, McpSchema.Tool.class),
              (context, request) ->
                  McpSyncResponse.result(
                      box.call(tool, request.arguments(), McpSchema.CallToolResult.class))));
    }
    this.server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder("docket", version).build())
            .jsonMapper(box.mapper())
            .feature(
                ToolsFeature.ofSync(
                    this,
                    box.mapper(),
                    Toolbox.CHECKED_BY_THE_TOOLBOX,
                    0,
                    McpSchema.CacheScope.PRIVATE))
            .build();
  }

  @Override
  public Flux<?> answer(String request) throws IOException {
    return server
        .handleBlocking(
            McpTransportContext.EMPTY,
            box.mapper().readValue(request, JsonRpc.JSONRPCRequest.class))
        .flatMapMany(ModernEra::messages);
  }

  private static Flux<JsonRpc.JSONRPCMessage> messages(McpTransportResponse response) {
    if (response instanceof McpTransportResponse.Streaming stream) {
      return stream.messages();
    }
    return Flux.just(
        response instanceof McpTransportResponse.Result result
            ? result.response()
            : ((McpTransportResponse.Error) response).response());
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(tools.values().stream().map(McpSyncTool::definition).toList());
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    return tools.get(name);
  }
}
