package dev.docket.supervisor.report;

import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.History;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.Printable;
import dev.docket.verify.Examined;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a run cost, what it did and what to change, from its receipt. */
public final class RunReport {
  private static final int MOST_ROWS = 25;

  private final Json receipt;
  private final Json totals;
  private final Page page;
  private final boolean quota;

  private RunReport(Json receipt, Page page) {
    this.receipt = receipt;
    this.totals = receipt.get("totals");
    this.page = page;
    this.quota = totals.get("cost_basis").textOr("").startsWith("quota");
  }

  public static Page of(Examined run, Page page) {
    RunReport report = new RunReport(run.receipt(), page);
    report.open(run, "Run ");
    report.overview();
    report.models();
    report.activity();
    report.findings(run);
    report.limits();
    return page;
  }

  /** Only the findings. */
  public static Page explain(Examined run, Page page) {
    RunReport report = new RunReport(run.receipt(), page);
    report.open(run, "Findings for ");
    report.findings(run);
    return page;
  }

  private void open(Examined run, String title) {
    String warning = run.warning();
    if (warning != null) {
      page.paragraph(warning);
    }
    page.title(
        title
            + receipt.get("docket_number").textOr("(no docket number)")
            + (receipt.get("label") instanceof Json.Text label ? ": " + label.value() : ""));
    if (warning == null) {
      page.paragraph(run.report().headline());
    }
    if (Series.of(receipt).isRotated()) {
      page.paragraph(
          "This is one segment of a rotated run. Up to its end: "
              + RunSummary.wholeRun(receipt)
              + ".");
    }
  }

  private void overview() {
    Json session = receipt.get("session");
    Json calls = receipt.get("model_calls");
    Json latency = receipt.get("latency");
    List<List<String>> rows = new ArrayList<>(List.of(List.of("", "")));
    rows.add(
        List.of(
            "Command",
            session.get("argv").items().stream()
                .map(word -> Lines.shellWord(word.textOr("")))
                .collect(Collectors.joining(" "))));
    rows.add(
        List.of(
            "Outcome",
            History.outcome(receipt)
                + " after "
                + session.get("duration_seconds").textOr("?")
                + " s, at "
                + receipt.get("created_at").textOr("?")));
    if (!quota) {
      rows.add(List.of("Spend", RunSummary.spend(receipt)));
    }
    rows.add(List.of("Basis", totals.get("cost_basis").textOr("")));
    rows.add(
        List.of(
            "Calls",
            count(totals, "calls")
                + " billed, "
                + count(calls, "denied")
                + " refused, "
                + count(calls, "errors")
                + " failed"));
    rows.add(
        List.of(
            "Tokens",
            count(totals, "input_tokens")
                + " in ("
                + count(totals, "cached_input_tokens")
                + " cached), "
                + count(totals, "output_tokens")
                + " out"));
    if (latency.exists()) {
      String percentiles =
          Stream.of("p50", "p95", "p99", "max")
              .map(name -> name + " " + count(latency, name + "_ms") + " ms")
              .collect(Collectors.joining(", "));
      rows.add(
          List.of(
              "Latency",
              percentiles
                  + " (nearest-rank, "
                  + Printable.count(latency.get("measured_calls").longOr(0), "call")
                  + ")"));
    }
    if (receipt.get("cache").exists()) {
      rows.add(
          List.of(
              "Cache",
              count(receipt.get("cache"), "hits")
                  + " hits"
                  + (quota
                      ? ""
                      : " saved " + Money.orZero(receipt.get("cache").get("saved_usd")))));
    }
    page.table(rows);
  }

  private void models() {
    List<Json> models = totals.get("by_model").items();
    if (models.isEmpty()) {
      page.paragraph("No model call was billed.");
      return;
    }
    Set<Json> assumed = new HashSet<>(totals.get("assumed_price_models").items());
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("Model", "Calls:", "In:", "Cached:", "Out:", quota ? "" : "Cost:")));
    for (Json model : models.stream().limit(MOST_ROWS).toList()) {
      String cost =
          quota
              ? ""
              : Money.orZero(model.get("cost_usd"))
                  + (assumed.contains(model.get("model")) ? " (assumed)" : "");
      rows.add(
          List.of(
              ModelResponse.modelOf(model),
              count(model, "calls"),
              count(model, "input_tokens"),
              count(model, "cached_input_tokens"),
              count(model, "output_tokens"),
              cost));
    }
    page.heading(
        models.size() > MOST_ROWS
            ? "The " + MOST_ROWS + " dearest of " + models.size() + " models"
            : "Models");
    page.table(rows);
  }

  private void activity() {
    Json tools = receipt.get("tools");
    Json files = receipt.get("files");
    Json network = receipt.get("network");
    List<String> items = new ArrayList<>();
    if (tools.get("calls").isTruthy() || tools.get("denied").isTruthy()) {
      items.add(
          count(tools, "calls")
              + " tool calls, "
              + count(tools, "failures")
              + " failed and "
              + count(tools, "denied")
              + " refused: "
              + list(tools.get("names")));
    }
    tally(items, "Tool calls by how they were seen: ", tools.get("by_provenance"));
    tally(items, "Tools that models asked for: ", tools.get("requested_by_models"));
    if (files.get("changed").isTruthy()) {
      items.add(
          "Files changed during the run ("
              + count(files, "added")
              + " added, "
              + count(files, "modified")
              + " modified, "
              + count(files, "removed")
              + " removed): "
              + list(files.get("top_paths")));
    }
    if (network.get("tunnels_allowed").isTruthy() || network.get("tunnels_denied").isTruthy()) {
      items.add(
          "Other traffic: "
              + count(network, "tunnels_allowed")
              + " allowed, "
              + count(network, "tunnels_denied")
              + " refused");
    }
    section("What it did", items);
  }

  private static void tally(List<String> items, String lead, Json counts) {
    List<String> parts = new ArrayList<>();
    Json.object()
        .putAll(counts)
        .forEach((name, number) -> parts.add(name + " " + number.longOr(0)));
    if (!parts.isEmpty()) {
      items.add(lead + list(Json.strings(parts)));
    }
  }

  private void findings(Examined run) {
    List<String> items = new ArrayList<>();
    for (Json finding : receipt.get("findings").items().stream().limit(MOST_ROWS).toList()) {
      String impact =
          !quota && finding.get("usd_impact") instanceof Json.Text usd ? ", " + usd.value() : "";
      String events =
          finding.get("evidence").items().stream()
              .limit(8)
              .map(seq -> Long.toString(seq.longOr(0)))
              .collect(Collectors.joining(", "));
      items.add(
          String.format(
              "%s (%s: %s, %s%s). %s %s Events %s.",
              finding.get("title").textOr(""),
              finding.get("rule").textOr(""),
              finding.get("severity").textOr(""),
              finding.get("confidence").textOr(""),
              impact,
              finding.get("detail").textOr(""),
              finding.get("remedy").textOr(""),
              events));
    }
    section("Findings", items);
    if (items.isEmpty()) {
      page.paragraph("There are no findings.");
    } else if (run.attributed() == null) {
      page.paragraph(
          "Without the ledger these are the receipt's own findings, which no check covers.");
    } else if (!quota) {
      page.paragraph(
          "Counting each call once, the findings account for "
              + run.attributed()
              + " of "
              + Money.orZero(totals.get("cost_usd"))
              + ".");
    }
  }

  private void limits() {
    section(
        "Disclosed",
        receipt.get("disclosures").items().stream()
            .limit(MOST_ROWS)
            .map(each -> each.get("message").textOr(""))
            .toList());
    section(
        "What this receipt does not cover",
        receipt.get("limits_disclosure").get("not_observed").items().stream()
            .limit(MOST_ROWS)
            .map(each -> each.textOr(""))
            .toList());
  }

  private void section(String heading, List<String> items) {
    if (!items.isEmpty()) {
      page.heading(heading);
      page.bullets(items);
    }
  }

  private static String list(Json names) {
    return names.items().stream()
            .limit(MOST_ROWS)
            .map(name -> name.textOr(""))
            .collect(Collectors.joining(", "))
        + (names.items().size() > MOST_ROWS ? " and more" : "");
  }

  private static String count(Json holder, String member) {
    return RunSummary.count(holder, member);
  }
}
