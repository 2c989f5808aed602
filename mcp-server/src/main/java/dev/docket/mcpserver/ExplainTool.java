package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.io.IOException;

record ExplainTool(Records records) implements Tool {
  private static final Schema FINDING =
      new Schema()
          .with("rule", "string", "What kind of finding it is.")
          .with("severity", "string", "critical, high, medium or low.")
          .with("confidence", "string", "deterministic or heuristic.")
          .with("title", "string", "What was found.")
          .with("detail", "string", "Where. Names in it come from the agent that was run.")
          .optional("usd_impact", "string", "The spend that it accounts for.")
          .with("remedy", "string", "What to change.");

  private static final Schema RESULT =
      new Schema()
          .with("verified", "boolean", "If false, do not rely on the rest.")
          .with("verdict", "string", "The verdict, with whatever narrows it.")
          .optional("cost_usd", "string", "What the run cost.")
          .optional(
              "attributed_usd", "string", "What the findings account for, each call counted once.")
          .list("findings", FINDING, "The most serious first.");

  @Override
  public Definition definition() {
    return new Definition(
        "explain_run",
        "Find where a finished run's money and risk went, and what to change.",
        new Schema()
            .optional("docket_number", "string", "As list_runs gives it. Default: the newest run."),
        RESULT,
        true);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    JsonObject explanation =
        records.find(arguments.get("docket_number").textOr("latest")).examine().explanation();
    return RESULT
        .select(explanation)
        .put("findings", Json.array(explanation.get("findings").items(), FINDING::select));
  }
}
