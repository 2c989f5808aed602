package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Usage;
import java.util.List;

/**
 * OpenAI's embeddings, images and transcriptions: one usage object, and no output limit.
 *
 * @param outputKind what the output tokens are, unless the answer splits them itself
 */
record OpenAiMedia(boolean generates, Item outputKind) implements Dialect {
  @Override
  public List<String> outputLimits() {
    return List.of();
  }

  @Override
  public List<String> outputMultipliers() {
    return List.of("n");
  }

  @Override
  public void read(Json event, Answer answer) {
    answer.model(event.get("model"));
    answer.text(event.get("delta").or(event.get("text")));
    if (event.get("usage").isTruthy()) {
      answer.counts(event.get("usage"));
      answer.countsAreFinal = true;
    }
  }

  @Override
  public Usage usage(Answer answer) {
    Json counts = answer.counts;
    Json in = counts.get("input_tokens_details").or(counts.get("input_token_details"));
    long output = answer.count("output_tokens");
    Json images = counts.get("output_tokens_details").get("image_tokens");
    ChatCompletions.readCharge(answer);
    return Usage.of(
            answer.count(
                counts
                    .get("input_tokens")
                    .or(counts.get("prompt_tokens"))
                    .or(counts.get("total_tokens"))),
            0,
            output)
        .with(
            outputKind,
            images.isNothing() || outputKind == Item.OUTPUT ? output : answer.count(images))
        .with(Item.INPUT_IMAGE, answer.count(in.get("image_tokens")))
        .with(Item.INPUT_AUDIO, answer.count(in.get("audio_tokens")))
        .with(Item.AUDIO_SECOND, answer.count("seconds"));
  }
}
