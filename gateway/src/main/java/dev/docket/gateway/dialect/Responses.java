package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;
import java.util.Set;

/** OpenAI's Responses API. */
public record Responses() implements Dialect {
  private static final String IMAGES = "image_generation";
  private static final Set<String> UNFINISHED = Set.of("queued", "in_progress");

  @Override
  public List<String> outputLimits() {
    return List.of("max_output_tokens");
  }

  @Override
  public void read(Json event, Answer answer) {
    String type = event.get("type").textOr("");
    if (type.endsWith(".delta")) {
      answer.text(event.get("delta"));
    } else if (type.equals("response.output_item.done")) {
      readItem(event.get("item"), event.get("output_index").longOr(-1), answer);
    } else if (type.equals("error")) {
      answer.ended = true;
    } else if (type.isEmpty() || event.get("response").exists()) {
      readResponse(event.get("response").or(event), answer);
      answer.ended |=
          type.equals("response.completed")
              || type.equals("response.incomplete")
              || type.equals("response.failed");
    }
  }

  private static void readResponse(Json response, Answer answer) {
    answer.model(response.get("model"));
    answer.tier(response.get("service_tier"));
    answer.id = response.get("id").text();
    boolean unfinished = UNFINISHED.contains(response.get("status").textOr(""));
    answer.continues = unfinished && response.get("background").isTrue();
    if (unfinished) {
      return;
    }
    long streamed = answer.textChars;
    answer.textChars = 0;
    List<Json> output = response.get("output").items();
    for (int i = 0; i < output.size(); i++) {
      readItem(output.get(i), i, answer);
      output.get(i).get("content").items().forEach(part -> answer.text(part.get("text")));
    }
    answer.textChars = Math.max(streamed, answer.textChars);
    answer.counts(response.get("usage"));
    answer.counts(Json.object().put("tool_usage", response.get("tool_usage")));
    answer.countsAreFinal = response.get("usage").isTruthy();
  }

  /** A streamed item comes twice: when it is done, and again in the last event. */
  private static void readItem(Json item, long index, Answer answer) {
    String type = item.get("type").textOr("");
    String key = item.get("id").or(item.get("call_id")).textOr("#" + index);
    if (!type.endsWith("_call") || answer.tools.has(key)) {
      return;
    }
    Json arguments =
        item.get("arguments")
            .or(item.get("input"))
            .or(item.get("action"))
            .or(item.get("operation"))
            .or(item.get("queries"));
    answer.tool(
        key,
        item.get("name").or(Json.of(type.substring(0, type.length() - "_call".length()))),
        arguments);
    if (type.equals("web_search_call")
        && item.get("action").get("type").textOr("search").equals("search")) {
      answer.use(Item.WEB_SEARCH, key);
    } else if (type.equals("file_search_call")) {
      answer.use(Item.FILE_SEARCH, key);
    } else if (type.equals("code_interpreter_call")) {
      answer.unpriced.add("code_interpreter");
    } else if (type.equals("image_generation_call")) {
      answer.unpriced.add(IMAGES);
    }
  }

  @Override
  public Usage usage(Answer answer) {
    Json in = answer.counts.get("input_tokens_details");
    Json lifetimes =
        in.get("cache_write_tokens_details").or(answer.counts.get("cache_write_tokens_details"));
    Json searches = answer.counts.get("tool_usage").get("web_search").get("num_requests");
    ChatCompletions.readCharge(answer);
    return Usage.of(
            answer.count("input_tokens"),
            answer.count(in.get("cached_tokens")),
            answer.count("output_tokens"))
        .with(Item.CACHE_WRITE, answer.count(in.get("cache_write_tokens")))
        .with(Item.CACHE_WRITE_12H, answer.count(lifetimes.get("ttl_12h_tokens")))
        .with(
            Item.REASONING,
            answer.count(answer.counts.get("output_tokens_details").get("reasoning_tokens")))
        .with(
            Item.WEB_SEARCH,
            searches.isNothing() ? answer.uses(Item.WEB_SEARCH) : answer.count(searches))
        .with(Item.FILE_SEARCH, answer.uses(Item.FILE_SEARCH))
        .plus(images(answer));
  }

  /** The image tool has tokens of its own, from a model that the answer does not name. */
  private static Usage images(Answer answer) {
    Json counts = answer.counts.get("tool_usage").get("image_gen");
    Usage usage =
        Usage.of(
            answer.count(counts.get("input_tokens")), 0, answer.count(counts.get("output_tokens")));
    if (usage.tokens() > 0) {
      answer.shares.add(new Answer.Share(IMAGES, usage));
      answer.unpriced.remove(IMAGES);
    }
    return usage;
  }
}
