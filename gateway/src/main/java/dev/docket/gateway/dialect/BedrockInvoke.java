package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Bedrock's InvokeModel, whose bodies are each vendor's own. Claude's are read in full; for the
 * rest, Bedrock's own counts come in headers or in a stream's last event.
 */
record BedrockInvoke() implements Dialect {
  private static final Dialect CLAUDE = new AnthropicMessages();
  private static final String METRICS = "amazon-bedrock-invocationMetrics";
  private static final Map<String, String> HEADERS =
      Map.of(
          "input", "inputTokenCount",
          "output", "outputTokenCount",
          "cache-read-input", "cacheReadInputTokenCount",
          "cache-write-input", "cacheWriteInputTokenCount");

  @Override
  public List<String> outputLimits() {
    return List.of(
        "max_tokens",
        "max_gen_len",
        "inferenceConfig.maxTokens",
        "textGenerationConfig.maxTokenCount");
  }

  @Override
  public void headers(Function<String, @Nullable String> header, Answer answer) {
    HEADERS.forEach(
        (kind, name) ->
            answer.counts.putIfPresent(
                name, header.apply("x-amzn-bedrock-" + kind + "-token-count")));
    answer.countsAreFinal = answer.counts.size() > 0;
    answer.tier(Json.of(header.apply("x-amzn-bedrock-service-tier")));
  }

  @Override
  public void read(Json wrapped, Answer answer) {
    Json event = wrapped;
    if (wrapped.get("bytes") instanceof Json.Text encoded) {
      try {
        event = JsonReader.parse(Base64.getDecoder().decode(encoded.value()));
      } catch (IllegalArgumentException e) {
        throw new MalformedJsonException("a chunk is not base64");
      }
    }
    boolean counted = answer.countsAreFinal;
    if (event.get("type").exists()) {
      CLAUDE.read(event, answer);
    }
    // Bedrock bills by the id in the path, which carries the region; the body's name does not.
    answer.model = null;
    answer.text(event.get("generation").or(event.get("outputText")));
    answer.counts(event.get(METRICS));
    answer.countsAreFinal |= counted || event.get(METRICS).isTruthy();
  }

  @Override
  public Usage usage(Answer answer) {
    if (answer.counts.get("input_tokens").exists()) {
      Usage usage = CLAUDE.usage(answer);
      answer.region = null;
      return usage.with(Item.OUTPUT, Math.max(usage.output(), answer.count("outputTokenCount")));
    }
    long cached = answer.count("cacheReadInputTokenCount");
    long written = answer.count("cacheWriteInputTokenCount");
    return Usage.of(
            answer.count("inputTokenCount") + cached + written,
            cached,
            answer.count("outputTokenCount"))
        .with(Item.CACHE_WRITE, written);
  }
}
