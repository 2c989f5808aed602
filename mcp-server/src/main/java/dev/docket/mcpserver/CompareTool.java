package dev.docket.mcpserver;

import dev.docket.ledger.finding.Comparison;
import dev.docket.ledger.json.Json;
import dev.docket.verify.Examined;
import java.io.IOException;
import java.math.BigDecimal;

record CompareTool(Records records) implements Tool {
  private static final Schema CHANGE =
      new Schema()
          .with("name", "string", "A figure, or a model.")
          .with("earlier", "string", "Its value in the earlier run.")
          .with("later", "string", "Its value in the later run.")
          .optional("percent", "string", "By how much it grew. Absent if it grew from nothing.");

  @Override
  public Definition definition() {
    return new Definition(
        "compare_runs",
        "Compare the cost, calls, tokens and models of two finished runs.",
        new Schema()
            .with("earlier", "string", "A docket number, as list_runs gives it.")
            .optional("later", "string", "Another. Default: the newest run."),
        new Schema()
            .with(
                "verified",
                "boolean",
                "Whether both receipts verify. If false, do not rely on the rest.")
            .list("totals", CHANGE, "The runs' figures.")
            .list("models", CHANGE, "The dollars spent on each model."),
        true);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    Examined earlier = records.find(arguments.get("earlier").textOr("")).examine();
    Examined later = records.find(arguments.get("later").textOr("latest")).examine();
    Comparison comparison = new Comparison(earlier.receipt(), later.receipt());
    return Json.object()
        .put("models", Json.array(comparison.models(), CompareTool::describe))
        .put("totals", Json.array(comparison.totals(), CompareTool::describe))
        .put("verified", earlier.report().ok() && later.report().ok());
  }

  private static Json describe(Comparison.Change change) {
    BigDecimal percent = change.percent();
    return Json.object()
        .put("earlier", change.spell(change.left()))
        .put("later", change.spell(change.right()))
        .put("name", change.name())
        .putIfPresent("percent", percent == null ? null : percent.toPlainString());
  }
}
