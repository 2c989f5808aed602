package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import java.io.IOException;

record BudgetTool(LiveRun run) implements Tool {
  private static final Schema OUTPUT =
      new Schema()
          .with("spent_usd", "string", "Dollars spent by calls that have ended, as a decimal.")
          .optional("max_usd", "string", "The dollar cap, if there is one.")
          .optional("remaining_usd", "string", "Dollars left, if there is a cap.")
          .with("spent_tokens", "integer", "Input plus output tokens used.")
          .optional("remaining_tokens", "integer", "Tokens left, if there is a cap.")
          .optional("remaining_model_calls", "integer", "Model calls left, if there is a cap.")
          .with("tool_calls", "integer", "Tool calls that have passed through Docket.")
          .optional("remaining_tool_calls", "integer", "Tool calls left, if there is a cap.")
          .optional("remaining_seconds", "integer", "Seconds left, if there is a cap.")
          .optional("cap_reached", "string", "The cap that has been crossed, if one has.");

  @Override
  public Definition definition() {
    return new Definition(
        "get_budget",
        "Read what the live Docket run has spent, and what is left under each of its caps.",
        new Schema(),
        OUTPUT,
        true);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    return OUTPUT.select(run.budget());
  }
}
