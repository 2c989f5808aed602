package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

record ListRunsTool(Records records) implements Tool {
  private static final int USUAL = 20;
  private static final int MOST = 200;
  private static final Schema RUN =
      new Schema()
          .with("docket_number", "string", "Names the run in other tools.")
          .with("directory", "string", "Where it is recorded.")
          .optional("label", "string", "The user's note on the run.")
          .optional("created_at", "string", "When it ended.")
          .optional("exit_code", "integer", "42 if it reached a cap.")
          .optional("cost_usd", "string", "What it cost, as a decimal.")
          .optional("model_calls", "integer", "Billed model calls.")
          .optional("tool_calls", "integer", "Tool calls, observed or asserted.")
          .optional("unreadable", "boolean", "True if the receipt is not JSON.");

  @Override
  public Definition definition() {
    return new Definition(
        "list_runs",
        "List finished Docket runs, newest first, as their receipts state them. This verifies"
            + " nothing.",
        new Schema().optional("limit", "integer", "How many, from 1 to 200. Default: 20."),
        new Schema()
            .list("runs", RUN, "The newest runs.")
            .with("total", "integer", "How many runs there are."),
        true);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    long limit = arguments.get("limit").longOr(USUAL);
    if (limit < 1 || limit > MOST) {
      throw new BadInputException("limit must be from 1 to 200");
    }
    List<Records.Stored> all = records.all();
    List<Json> runs = new ArrayList<>();
    for (Records.Stored run : all.subList(0, (int) Math.min(limit, all.size()))) {
      runs.add(
          RUN.select(
              describe(run)
                  .put("docket_number", run.number())
                  .put("directory", run.directory().root().toString())));
    }
    return Json.object().put("runs", new Json.Array(runs)).put("total", all.size());
  }

  private static JsonObject describe(Records.Stored run) throws IOException {
    try {
      Json receipt = run.summary();
      Json session = receipt.get("session");
      return Json.object()
          .put("label", receipt.get("label").text())
          .put("created_at", receipt.get("created_at").text())
          .put("exit_code", whole(session.get("exit_code")))
          .put("cost_usd", receipt.get("totals").get("cost_usd").text())
          .put("model_calls", whole(receipt.get("totals").get("calls")))
          .put("tool_calls", whole(receipt.get("tools").get("calls")));
    } catch (MalformedJsonException e) {
      return Json.object().put("unreadable", true);
    }
  }

  private static Json whole(Json value) {
    return value instanceof Json.Whole ? value : Json.ABSENT;
  }
}
