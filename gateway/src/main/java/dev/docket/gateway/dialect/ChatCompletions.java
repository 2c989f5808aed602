package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.math.BigDecimal;
import java.util.List;

/**
 * OpenAI's Chat Completions, as it and its many imitators count.
 *
 * @param chat false for the older plain completions
 */
public record ChatCompletions(boolean chat) implements Dialect {
  @Override
  public List<String> outputLimits() {
    return chat ? List.of("max_completion_tokens", "max_tokens") : List.of("max_tokens");
  }

  @Override
  public List<String> outputMultipliers() {
    return List.of("n", "best_of");
  }

  @Override
  public void read(Json event, Answer answer) {
    answer.model(event.get("model"));
    answer.tier(event.get("service_tier"));
    List<Json> choices = event.get("choices").items();
    boolean streamed = false;
    for (Json choice : choices) {
      streamed |= choice.get("delta").exists();
      answer.stopped |= choice.get("finish_reason").isTruthy();
      readChoice(choice, answer);
    }
    Json usage =
        event
            .get("usage")
            .or(streamed || choices.isEmpty() ? event.get("x_groq").get("usage") : Json.ABSENT);
    if (usage.isTruthy()) {
      answer.counts(usage);
      answer.countsAreFinal = answer.stopped || !streamed;
    }
  }

  private static void readChoice(Json choice, Answer answer) {
    Json message = choice.get("delta").or(choice.get("message"));
    answer.text(choice.get("text"));
    answer.text(message.get("content"));
    answer.text(message.get("reasoning_content").or(message.get("reasoning")));
    for (Json call : message.get("tool_calls").items()) {
      Json tool = call.get("function").or(call.get("custom"));
      String key =
          call.get("index") instanceof Json.Whole index
              ? choice.get("index").longOr(0) + "/" + index.value()
              : answer.tools.nextKey();
      answer.tool(key, tool.get("name"), tool.get("arguments").or(tool.get("input")));
    }
  }

  /** Whether an event is the one that {@code include_usage} adds to a stream. */
  static boolean isUsageOnly(Json event) {
    return event.get("choices").items().isEmpty() && event.get("usage").isTruthy();
  }

  @Override
  public Usage usage(Answer answer) {
    Json counts = answer.counts;
    Json in = counts.get("prompt_tokens_details");
    Json out = counts.get("completion_tokens_details");
    long input = answer.count("prompt_tokens");
    long output = answer.count("completion_tokens");
    long reasoning = answer.count(out.get("reasoning_tokens"));
    // xAI and Gemini leave thinking out of the completion count; only the total shows it.
    long unlisted = Math.max(0, answer.count("total_tokens") - input - output);
    answer.suspect |=
        counts.get("completion_tokens").isNothing() && unlisted == 0 && answer.textChars > 0;
    long cached =
        Math.max(answer.count(in.get("cached_tokens")), answer.count("prompt_cache_hit_tokens"));
    readCharge(answer);
    return Usage.of(input, cached, output + unlisted)
        .with(Item.CACHE_WRITE, answer.count(in.get("cache_write_tokens")))
        .with(Item.INPUT_AUDIO, Math.min(answer.count(in.get("audio_tokens")), input - cached))
        .with(Item.OUTPUT_AUDIO, answer.count(out.get("audio_tokens")))
        .with(Item.REASONING, Math.min(Math.max(reasoning, unlisted), output + unlisted));
  }

  /**
   * xAI and OpenRouter name their charge. With the user's own key, OpenRouter's is only its fee.
   */
  static void readCharge(Answer answer) {
    Json counts = answer.counts;
    BigDecimal ticks = counts.get("cost_in_usd_ticks").decimal();
    BigDecimal cost = counts.get("cost").decimal();
    BigDecimal upstream = counts.get("cost_details").get("upstream_inference_cost").decimal();
    if (ticks != null && ticks.signum() > 0) {
      answer.stated(ticks.scaleByPowerOfTen(-10));
    } else if (cost != null && !counts.get("is_byok").isTrue()) {
      answer.stated(cost.signum() > 0 || counts.get("is_byok").exists() ? cost : null);
    } else if (cost != null && cost.signum() >= 0 && upstream != null && upstream.signum() > 0) {
      answer.stated(cost.add(upstream));
    }
  }
}
