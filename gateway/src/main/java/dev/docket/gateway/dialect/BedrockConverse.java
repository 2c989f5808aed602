package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;

/** Bedrock's Converse and ConverseStream. The model is named only in the request's path. */
record BedrockConverse() implements Dialect {
  @Override
  public List<String> outputLimits() {
    return List.of("inferenceConfig.maxTokens");
  }

  @Override
  public void read(Json event, Answer answer) {
    for (Json block : event.get("output").get("message").get("content").items()) {
      readBlock(block, answer.tools.nextKey(), answer);
    }
    readBlock(
        event.get("start").or(event.get("delta")),
        Long.toString(event.get("contentBlockIndex").longOr(-1)),
        answer);
    answer.tier(event.get("serviceTier").get("type"));
    answer.model(event.get("trace").get("promptRouter").get("invokedModelId"));
    if (event.get("usage").isTruthy()) {
      answer.counts(event.get("usage"));
      answer.countsAreFinal = true;
    }
  }

  private static void readBlock(Json block, String key, Answer answer) {
    answer.text(block.get("text").or(block.get("reasoningContent").get("text")));
    Json tool = block.get("toolUse");
    if (tool.exists()) {
      answer.tool(key, tool.get("name"), tool.get("input"));
    }
  }

  @Override
  public Usage usage(Answer answer) {
    long cached = answer.count("cacheReadInputTokens");
    long written = answer.count("cacheWriteInputTokens");
    long input = answer.count("inputTokens");
    long output = answer.count("outputTokens");
    long hour =
        answer.counts.get("cacheDetails").items().stream()
            .filter(detail -> detail.get("ttl").is("1h"))
            .mapToLong(detail -> answer.count(detail.get("inputTokens")))
            .sum();
    return Usage.of(input + cached + written, cached, output)
        .with(Item.CACHE_WRITE, written)
        .with(Item.CACHE_WRITE_1H, hour);
  }
}
