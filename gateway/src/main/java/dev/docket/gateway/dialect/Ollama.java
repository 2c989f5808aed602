package dev.docket.gateway.dialect;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Usage;
import java.util.List;

/** Ollama's own API: one object, or one on each line. */
record Ollama(boolean generates) implements Dialect {
  @Override
  public List<String> outputLimits() {
    return List.of("options.num_predict");
  }

  @Override
  public void read(Json event, Answer answer) {
    answer.model(event.get("model"));
    answer.text(event.get("response").or(event.get("message").get("content")));
    for (Json call : event.get("message").get("tool_calls").items()) {
      answer.tool(
          answer.tools.nextKey(),
          call.get("function").get("name"),
          call.get("function").get("arguments"));
    }
    if (event.get("done").isTrue() || !generates) {
      answer.counts(
          Json.object()
              .put("input", event.get("prompt_eval_count"))
              .put("output", event.get("eval_count")));
      answer.countsAreFinal = true;
      answer.ended = true;
    }
  }

  @Override
  public Usage usage(Answer answer) {
    return Usage.of(answer.count("input"), 0, answer.count("output"));
  }
}
