package dev.docket.javaagent.tool;

import dev.docket.javaagent.link.Link;
import dev.docket.javaagent.link.Target;
import dev.docket.javaagent.link.Traffic;
import dev.docket.javaagent.weave.Invocation;
import dev.docket.javaagent.weave.Library;
import dev.docket.javaagent.weave.Live;
import dev.docket.javaagent.weave.Point;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hooks for tool calls in LangChain4j, Spring AI and the MCP Java SDK's client. */
public final class Frameworks {
  private static final String TOOL_SERVICE = "dev.langchain4j.service.tool.ToolService";
  private static final String REPORTED_ERROR = "the tool reported an error";

  private final Link link;
  private final Traffic traffic;

  /** The framework's call that this thread is in, so that an MCP call inside it is counted once. */
  private final ThreadLocal<ToolCall> enclosing = ThreadLocal.withInitial(() -> null);

  private Frameworks(Link link, Traffic traffic) {
    this.link = link;
    this.traffic = traffic;
  }

  public static List<Library> all(Link link, Traffic traffic) {
    Frameworks hooks = new Frameworks(link, traffic);
    return List.of(
        Library.of(
            "langchain4j-tools",
            Point.before(TOOL_SERVICE, "executeWithErrorHandling", Point.ANY, hooks::langChain)
                .eventually(hooks::ended),
            Point.before(TOOL_SERVICE, "executeWithErrorHandlingAsync", Point.ANY, hooks::langChain)
                .eventually(hooks::ended)
                .optional()),
        // Spring AI's callbacks for MCP tools are seen in the MCP SDK below them.
        Library.of(
            "spring-ai-tools",
            hooks.spring("method.MethodToolCallback"),
            hooks.spring("function.FunctionToolCallback")),
        Library.of(
            "mcp-sdk-tools",
            Point.after(
                "io.modelcontextprotocol.client.McpAsyncClient", "callTool", 1, hooks::mcp)));
  }

  private void langChain(Invocation call) {
    Live request = call.argument(0);
    Live executor = call.argument(1);
    if (!executor.hasField("mcpClient") || !isRecordedOutside(executor.field("mcpClient"))) {
      begin(call, "langchain4j", request.call("name"), request.call("arguments"));
    }
  }

  private Point spring(String callback) {
    return Point.before(
            "org.springframework.ai.tool." + callback,
            "call",
            2,
            call ->
                begin(
                    call,
                    "spring-ai",
                    call.self().call("getToolDefinition").call("name"),
                    call.argument(0)))
        .eventually(this::ended);
  }

  private void begin(Invocation call, String framework, Live name, Live arguments) {
    ToolCall tool =
        new ToolCall(link, framework, name.text(), arguments.isNull() ? "" : arguments.text());
    call.keep(tool);
    enclosing.set(tool);
  }

  private void ended(Invocation call) {
    ToolCall tool = call.kept().orNull(ToolCall.class);
    enclosing.remove();
    if (tool != null && call.result().orNull(Object.class) instanceof CompletionStage<?> later) {
      var unused = later.whenComplete((result, failure) -> tool.end(error(result, failure)));
    } else if (tool != null) {
      tool.end(error(call.result(), call.thrown()));
    }
  }

  private static @Nullable String error(@Nullable Object result, @Nullable Throwable failure) {
    if (failure != null) {
      return failure.getClass().getName();
    }
    return Live.of(result).hasField("isError") && Live.of(result).field("isError").isTrue()
        ? REPORTED_ERROR
        : null;
  }

  /** The result is lazy: each subscription is a call. */
  private void mcp(Invocation call) {
    Live request = call.argument(0);
    Live answer = call.result();
    String name = request.call("name").text();
    ToolCall outer = enclosing.get();
    if ((outer != null && outer.wraps(name)) || isRecordedOutside(call.self())) {
      return;
    }
    Supplier<Object> recorded =
        () -> {
          ToolCall tool =
              new ToolCall(
                  link,
                  "mcp-sdk",
                  name,
                  Arguments.json(request.call("arguments").orNull(Object.class)));
          return answer
              .call("doOnSuccess", (Consumer<Object>) result -> tool.end(error(result, null)))
              .call("doOnError", (Consumer<Throwable>) failure -> tool.end(error(null, failure)))
              .call("doOnCancel", (Runnable) () -> tool.end("cancelled"))
              .as(Object.class);
        };
    call.result(answer.call("defer", recorded));
  }

  /**
   * Whether an MCP client talks to the gateway or to {@code docket mcp}, which record its calls.
   */
  private boolean isRecordedOutside(Live client) {
    Live transport = client.hasField("transport") ? client.field("transport") : client;
    for (String field : List.of("baseUri", "url")) {
      if (transport.hasField(field) && !transport.field(field).isNull()) {
        Target server = Target.parse(transport.field(field).text());
        return server != null && traffic.isGateway(server.host(), server.port());
      }
    }
    Live launch = transport.hasField("params") ? transport.field("params") : transport;
    String command =
        (launch.hasField("command") ? launch.field("command").text() : "")
            + ", "
            + (launch.hasField("args") ? launch.field("args").text() : "");
    return command.matches("(?s).*docket[\\w.-]*, \\[?mcp[,\\]].*");
  }
}
