package dev.docket.it.programs;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.models.messages.MessageCreateParams;
import com.google.genai.Client;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.responses.ResponseCreateParams;

/**
 * Programs as the vendors' guides have them: configured from the environment, unaware of Docket.
 */
public final class SdkProgram {
  private SdkProgram() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "openai" -> openAi();
      case "anthropic" -> anthropic();
      default -> gemini();
    }
    System.exit(0);
  }

  private static void openAi() {
    OpenAIClient client = OpenAIOkHttpClient.fromEnv();
    var chat =
        ChatCompletionCreateParams.builder()
            .model("gpt-5.4-mini")
            .addUserMessage("A private prompt.")
            .build();
    System.out.println("plain " + client.chat().completions().create(chat).model());
    try (var stream = client.chat().completions().createStreaming(chat)) {
      // Indexing the first choice fails on a usage event that the program did not ask for.
      stream.stream()
          .forEach(
              chunk ->
                  chunk
                      .choices()
                      .get(0)
                      .finishReason()
                      .ifPresent(reason -> System.out.println("streamed " + reason)));
    }
    var response =
        ResponseCreateParams.builder().model("gpt-6.1-sol").input("A private prompt.").build();
    System.out.println("plain " + client.responses().create(response).id());
    try (var stream = client.responses().createStreaming(response)) {
      stream.stream()
          .forEach(
              event ->
                  event
                      .outputTextDelta()
                      .ifPresent(delta -> System.out.println("streamed " + delta.delta())));
    }
  }

  private static void anthropic() {
    AnthropicClient client = AnthropicOkHttpClient.fromEnv();
    var message =
        MessageCreateParams.builder()
            .model("claude-sonnet-5")
            .maxTokens(1024)
            .addUserMessage("A private prompt.")
            .build();
    System.out.println(
        "plain " + client.messages().create(message).content().get(0).asText().text());
    try (var stream = client.messages().createStreaming(message)) {
      stream.stream()
          .forEach(
              event ->
                  event
                      .contentBlockDelta()
                      .ifPresent(
                          block ->
                              System.out.println(
                                  "streamed " + block.delta().asText().text().length())));
    }
  }

  private static void gemini() {
    try (Client client = new Client()) {
      System.out.println(
          "plain "
              + client
                  .models
                  .generateContent("gemini-3.5-flash", "A private prompt.", null)
                  .text());
      try (var stream =
          client.models.generateContentStream("gemini-3.5-flash", "A private prompt.", null)) {
        stream.forEach(part -> System.out.println("streamed " + part.text()));
      }
    }
  }
}
