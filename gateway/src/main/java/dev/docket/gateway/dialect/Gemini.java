package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;

/**
 * Gemini's generateContent and embedContent, on its own API, on Vertex and behind a Google login.
 *
 * @param envelope the path of the request inside its body, with a closing dot; empty if it is the
 *     body
 */
record Gemini(boolean generates, String envelope) implements Dialect {
  Gemini(boolean generates) {
    this(generates, "");
  }

  @Override
  public List<String> outputLimits() {
    return List.of(
        envelope + "generationConfig.maxOutputTokens",
        "generation_config.max_output_tokens",
        "generationConfig.max_output_tokens");
  }

  @Override
  public List<String> outputMultipliers() {
    return List.of(
        envelope + "generationConfig.candidateCount",
        "generation_config.candidate_count",
        "generationConfig.candidate_count");
  }

  @Override
  public void read(Json wrapped, Answer answer) {
    // The API behind a Google login puts the same answer in an envelope.
    Json event = wrapped.get("response").or(wrapped);
    if (answer.model == null && event.get("modelVersion") instanceof Json.Text version) {
      answer.model(Json.of(version.value().replaceFirst("^models/", "")));
    }
    for (Json candidate : event.get("candidates").items()) {
      answer.stopped |= candidate.get("finishReason").isTruthy();
      for (Json part : candidate.get("content").get("parts").items()) {
        answer.text(part.get("text"));
        Json call = part.get("functionCall");
        if (call.get("name").exists()) {
          answer.tool(answer.tools.nextKey(), call.get("name"), call.get("args"));
        }
      }
      candidate.get("groundingMetadata").get("webSearchQueries").items().stream()
          .map(query -> query.textOr(""))
          .filter(query -> !query.isBlank())
          .forEach(query -> answer.use(Item.WEB_SEARCH, query));
    }
    answer.stopped |= !generates || event.get("promptFeedback").get("blockReason").isTruthy();
    answer.counts(event.get("usageMetadata"));
    answer.countsAreFinal = answer.stopped;
  }

  @Override
  public Usage usage(Answer answer) {
    Json counts = answer.counts;
    answer.tier(counts.get("serviceTier").or(counts.get("trafficType")));
    long thoughts = answer.count("thoughtsTokenCount");
    long cachedAudio = modality(answer, "cacheTokensDetails", "AUDIO");
    long cachedImage = modality(answer, "cacheTokensDetails", "IMAGE");
    return Usage.of(
            answer.count("promptTokenCount") + answer.count("toolUsePromptTokenCount"),
            answer.count("cachedContentTokenCount"),
            answer.count("candidatesTokenCount") + thoughts)
        .with(Item.REASONING, thoughts)
        .with(Item.CACHED_AUDIO, cachedAudio)
        .with(Item.CACHED_IMAGE, cachedImage)
        .with(Item.INPUT_AUDIO, modality(answer, "promptTokensDetails", "AUDIO") - cachedAudio)
        .with(Item.INPUT_IMAGE, modality(answer, "promptTokensDetails", "IMAGE") - cachedImage)
        .with(
            Item.INPUT_VIDEO,
            modality(answer, "promptTokensDetails", "VIDEO")
                - modality(answer, "cacheTokensDetails", "VIDEO"))
        .with(Item.OUTPUT_AUDIO, modality(answer, "candidatesTokensDetails", "AUDIO"))
        .with(Item.OUTPUT_IMAGE, modality(answer, "candidatesTokensDetails", "IMAGE"))
        .with(Item.OUTPUT_VIDEO, modality(answer, "candidatesTokensDetails", "VIDEO"))
        .with(Item.WEB_SEARCH, billedSearches(answer, answer.uses(Item.WEB_SEARCH)));
  }

  /** Before Gemini 3, grounding was billed by the prompt and not by the query. */
  static long billedSearches(Answer answer, long queries) {
    return answer.model != null && answer.model.matches("gemini-[12]\\..*")
        ? Math.min(queries, 1)
        : queries;
  }

  static long modality(Answer answer, String list, String modality) {
    return answer.counts.get(list).items().stream()
        .filter(detail -> detail.get("modality").textOr("").equalsIgnoreCase(modality))
        .mapToLong(detail -> answer.count(detail.get("tokenCount").or(detail.get("tokens"))))
        .sum();
  }
}
