package example;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.service.AiServices;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.Map;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeAsyncClient;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient;
import software.amazon.awssdk.services.bedrockruntime.model.ContentBlock;
import software.amazon.awssdk.services.bedrockruntime.model.ConverseStreamResponseHandler;
import software.amazon.awssdk.services.bedrockruntime.model.Message;

/** Programs as the frameworks' guides have them. */
public final class Frameworks {
  private static final String MODEL = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";

  private Frameworks() {}

  /** What LangChain4j implements. */
  public interface Assistant {
    String chat(String question);
  }

  /** A tool that does no more than call an MCP server's. */
  public record Tools(String server) {
    @Tool("The weather in a city")
    public String weather(String city) {
      return callMcp(server, "weather", city);
    }
  }

  public static void main(String[] args) {
    if (args[0].equals("bedrock")) {
      bedrock();
    } else {
      var model =
          OpenAiChatModel.builder().apiKey("sk-dummy-key-for-tests").modelName("gpt-5.4").build();
      System.out.println(
          AiServices.builder(Assistant.class)
              .chatModel(model)
              .tools(new Tools(args[1]))
              .build()
              .chat("Weather?"));
      System.out.println(callMcp(args[1], "broken", "Oslo"));
    }
    System.exit(0);
  }

  @SuppressWarnings("deprecation")
  private static String callMcp(String server, String tool, String city) {
    try (var client =
        McpClient.sync(HttpClientStreamableHttpTransport.builder(server).build()).build()) {
      client.initialize();
      return "failed: "
          + client
              .callTool(
                  McpSchema.CallToolRequest.builder()
                      .name(tool)
                      .arguments(Map.of("city", city))
                      .build())
              .isError();
    }
  }

  private static void bedrock() {
    Message question =
        Message.builder().role("user").content(ContentBlock.fromText("Hello")).build();
    System.out.println(
        BedrockRuntimeClient.create()
            .converse(call -> call.modelId(MODEL).messages(question))
            .output()
            .message()
            .content()
            .get(0)
            .text());
    BedrockRuntimeAsyncClient async = BedrockRuntimeAsyncClient.create();
    System.out.println(
        async
            .converse(call -> call.modelId(MODEL).messages(question))
            .join()
            .usage()
            .inputTokens());
    async
        .converseStream(
            call -> call.modelId(MODEL).messages(question),
            ConverseStreamResponseHandler.builder()
                .subscriber(
                    ConverseStreamResponseHandler.Visitor.builder()
                        .onContentBlockDelta(event -> System.out.println(event.delta().text()))
                        .build())
                .build())
        .join();
  }
}
