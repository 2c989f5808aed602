package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import dev.docket.verify.Report;
import java.io.IOException;

record VerifyTool(Records records) implements Tool {
  private static final Schema CHECK =
      new Schema()
          .with("name", "string", "The check.")
          .with("status", "string", "pass, fail or skip.")
          .with("detail", "string", "What it found.");

  @Override
  public Definition definition() {
    return new Definition(
        "verify_receipt",
        "Verify a finished run's receipt against its ledger. It does not check who signed it.",
        new Schema()
            .optional("docket_number", "string", "As list_runs gives it. Default: the newest run."),
        new Schema()
            .with("docket_number", "string", "The run.")
            .with("ok", "boolean", "Whether no check failed.")
            .with("ledger_checked", "boolean", "False if only the receipt was found.")
            .with("verdict", "string", "The verdict, with whatever narrows it.")
            .list("checks", CHECK, "Every check."),
        true);
  }

  @Override
  public Json call(Json arguments) throws IOException {
    Records.Stored run = records.find(arguments.get("docket_number").textOr("latest"));
    Report report = run.examine().report();
    return Json.object()
        .put("docket_number", run.number())
        .put("ok", report.ok())
        .put("ledger_checked", report.ledger() != null)
        .put("verdict", report.headline())
        .put("checks", Json.array(report.checks(), check -> CHECK.select(check.toJson())));
  }
}
