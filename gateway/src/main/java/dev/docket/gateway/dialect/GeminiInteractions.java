package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;

/** Gemini's Interactions API. */
public record GeminiInteractions() implements Dialect {
  @Override
  public List<String> outputLimits() {
    return List.of("generation_config.max_output_tokens");
  }

  @Override
  public void read(Json event, Answer answer) {
    String type = event.get("event_type").textOr("");
    String index = Long.toString(event.get("index").longOr(-1));
    if (type.equals("step.start")) {
      readStep(event.get("step"), index, answer);
    } else if (type.equals("step.delta")) {
      answer.text(event.get("delta").get("text"));
      if (answer.tools.has(index)) {
        answer.tool(index, Json.ABSENT, event.get("delta").get("arguments"));
      }
    } else if (type.isEmpty() || event.get("interaction").exists()) {
      Json interaction = event.get("interaction").or(event);
      answer.model(interaction.get("model"));
      answer.tier(interaction.get("service_tier"));
      answer.id = interaction.get("id").text();
      boolean unfinished =
          interaction.get("status").is("in_progress") || interaction.get("status").is("queued");
      answer.continues = unfinished && type.isEmpty();
      answer.ended |= type.equals("interaction.completed");
      if (type.isEmpty() && !unfinished) {
        interaction
            .get("steps")
            .items()
            .forEach(step -> readStep(step, answer.tools.nextKey(), answer));
      }
      if (answer.ended || (type.isEmpty() && !unfinished)) {
        answer.counts(interaction.get("usage"));
        answer.countsAreFinal = true;
      }
    }
  }

  private static void readStep(Json step, String key, Answer answer) {
    step.get("content").items().forEach(part -> answer.text(part.get("text")));
    if (step.get("type").is("function_call")) {
      answer.tool(
          key,
          step.get("name"),
          step.get("arguments").isTruthy() ? step.get("arguments") : Json.ABSENT);
    }
  }

  @Override
  public Usage usage(Answer answer) {
    long thoughts = answer.count("total_thought_tokens");
    long cachedAudio = Gemini.modality(answer, "cached_tokens_by_modality", "audio");
    long searches =
        answer.counts.get("grounding_tool_count").items().stream()
            .filter(tool -> tool.get("type").textOr("google_search").equals("google_search"))
            .mapToLong(tool -> answer.count(tool.get("count")))
            .sum();
    return Usage.of(
            answer.count("total_input_tokens") + answer.count("total_tool_use_tokens"),
            answer.count("total_cached_tokens"),
            answer.count("total_output_tokens") + thoughts)
        .with(Item.REASONING, thoughts)
        .with(Item.CACHED_AUDIO, cachedAudio)
        .with(
            Item.INPUT_AUDIO,
            Gemini.modality(answer, "input_tokens_by_modality", "audio") - cachedAudio)
        .with(Item.OUTPUT_AUDIO, Gemini.modality(answer, "output_tokens_by_modality", "audio"))
        .with(Item.OUTPUT_IMAGE, Gemini.modality(answer, "output_tokens_by_modality", "image"))
        .with(Item.WEB_SEARCH, Gemini.billedSearches(answer, searches));
  }
}
