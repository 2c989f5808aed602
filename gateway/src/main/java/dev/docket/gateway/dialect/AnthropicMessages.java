package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;
import java.util.Set;

/**
 * Anthropic's Messages API. Its input count leaves out what was read from or written to the cache.
 */
record AnthropicMessages() implements Dialect {
  /** A refusal before any output is billed only in these categories. */
  private static final Set<String> BILLED_REFUSALS =
      Set.of("bio", "frontier_llm", "reasoning_extraction");

  @Override
  public List<String> outputLimits() {
    return List.of("max_tokens");
  }

  @Override
  public void read(Json event, Answer answer) {
    String index = Long.toString(event.get("index").longOr(-1));
    switch (event.get("type").textOr("message")) {
      case "message_start" -> {
        answer.model(event.get("message").get("model"));
        answer.counts(event.get("message").get("usage"));
      }
      case "content_block_start" -> readBlock(event.get("content_block"), index, answer);
      case "content_block_delta" -> {
        Json delta = event.get("delta");
        answer.text(delta.get("text").or(delta.get("thinking")));
        if (delta.get("partial_json").exists()) {
          answer.tool(index, Json.ABSENT, delta.get("partial_json"));
        }
      }
      case "message_delta" -> finish(event.get("delta"), event.get("usage"), answer);
      case "message_stop", "error" -> answer.ended = true;
      case "message" -> {
        answer.model(event.get("model"));
        event
            .get("content")
            .items()
            .forEach(block -> readBlock(block, answer.tools.nextKey(), answer));
        finish(event, event.get("usage"), answer);
      }
      default -> {}
    }
  }

  private static void readBlock(Json block, String key, Answer answer) {
    String type = block.get("type").textOr("");
    answer.text(block.get("text").or(block.get("thinking")));
    if (type.endsWith("tool_use")) {
      // A stream opens with an empty input, and sends the real one in pieces.
      answer.tool(
          key, block.get("name"), block.get("input").isTruthy() ? block.get("input") : Json.ABSENT);
      if (type.equals("server_tool_use") && block.get("name").is("web_search")) {
        answer.use(Item.WEB_SEARCH, key);
      } else if (type.equals("server_tool_use")
          && block.get("name").textOr("").endsWith("code_execution")) {
        answer.unpriced.add("code_execution");
      }
    } else if (type.equals("fallback") && block.get("to").get("model") instanceof Json.Text model) {
      answer.model = model.value();
    }
  }

  private static void finish(Json stop, Json usage, Answer answer) {
    answer.counts(usage);
    answer.countsAreFinal = !usage.get("output_tokens").isNothing();
    answer.unbilled =
        stop.get("stop_reason").is("refusal")
            && stop.get("stop_details").isTruthy()
            && !BILLED_REFUSALS.contains(stop.get("stop_details").get("category").textOr(""))
            && answer.textChars == 0
            && !answer.counts.get("output_tokens").isTruthy()
            && answer.counts.get("iterations").items().size() <= 1;
  }

  @Override
  public Usage usage(Answer answer) {
    Json counts = answer.counts;
    // Anthropic's priority tier is capacity bought in advance, at the standard rates.
    answer.tier(
        counts.get("speed").is("fast")
            ? counts.get("speed")
            : counts.get("service_tier").is("batch") ? counts.get("service_tier") : Json.ABSENT);
    answer.region(counts.get("inference_geo"));
    Usage usage = tokens(counts, answer);
    List<Json> passes = counts.get("iterations").items();
    boolean fellBack = passes.stream().anyMatch(pass -> pass.get("type").is("fallback_message"));
    for (Json pass : passes) {
      Usage extra = tokens(pass, answer);
      boolean declined = fellBack && pass.get("type").is("message") && extra.output() > 0;
      if (declined || pass.get("type").is("compaction") || pass.get("type").is("advisor_message")) {
        usage = usage.plus(extra);
        if (pass.get("model") instanceof Json.Text model && !model.value().equals(answer.model)) {
          answer.shares.add(new Answer.Share(model.value(), extra));
        }
      }
    }
    Json searches = counts.get("server_tool_use").get("web_search_requests");
    return usage.with(
        Item.WEB_SEARCH,
        searches.isNothing() ? answer.uses(Item.WEB_SEARCH) : answer.count(searches));
  }

  private static Usage tokens(Json counts, Answer answer) {
    Json lifetimes = counts.get("cache_creation");
    long hour = answer.count(lifetimes.get("ephemeral_1h_input_tokens"));
    long written =
        Math.max(
            answer.count(counts.get("cache_creation_input_tokens")),
            hour + answer.count(lifetimes.get("ephemeral_5m_input_tokens")));
    long cached = answer.count(counts.get("cache_read_input_tokens"));
    return Usage.of(
            answer.count(counts.get("input_tokens")) + cached + written,
            cached,
            answer.count(counts.get("output_tokens")))
        .with(Item.CACHE_WRITE, written)
        .with(Item.CACHE_WRITE_1H, hour);
  }
}
