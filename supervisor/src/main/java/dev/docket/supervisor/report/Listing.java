package dev.docket.supervisor.report;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.receipt.History;
import dev.docket.ledger.text.Printable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Past runs, or their totals, as a table or as CSV. */
public record Listing(List<String> columns, List<JsonObject> rows) {
  private static final Set<String> NUMBERS = Set.of("runs", "calls", "tokens", "cost_usd");

  public static Listing ofRuns(List<JsonObject> runs) {
    return new Listing(
        List.of("docket_number", "time", "outcome", "calls", "tokens", "cost_usd", "label"), runs);
  }

  public static Listing ofTotals(List<JsonObject> runs, History.Grouping grouping) {
    return new Listing(
        List.of(grouping.name().toLowerCase(Locale.ROOT), "runs", "calls", "tokens", "cost_usd"),
        History.totals(runs, grouping));
  }

  private List<String> cells(JsonObject row) {
    return columns.stream()
        .map(row::get)
        .map(
            cell ->
                cell instanceof Json.Whole whole ? Long.toString(whole.value()) : cell.textOr(""))
        .toList();
  }

  public String table() {
    if (rows.isEmpty()) {
      return "No runs.\n";
    }
    Page page = Page.terminal();
    List<String> head =
        columns.stream().map(name -> NUMBERS.contains(name) ? name + ":" : name).toList();
    page.table(Stream.concat(Stream.of(head), rows.stream().map(this::cells)).toList());
    page.paragraph(
        "Total: "
            + rows.stream()
                .map(row -> Money.orZero(row.get("cost_usd")))
                .reduce(Money.ZERO, Money::plus)
            + ", as the receipts state it. `docket verify DIR` checks them.");
    return page.toString();
  }

  public String csv() {
    return Stream.concat(Stream.of(columns), rows.stream().map(this::cells))
        .map(
            cells ->
                cells.stream().map(Listing::field).collect(Collectors.joining(",", "", "\r\n")))
        .collect(Collectors.joining());
  }

  /**
   * A spreadsheet would run a cell that starts like a formula, also after splitting at a semicolon.
   */
  private static String field(String cell) {
    String text = Printable.of(cell).replaceAll("(^|;)(?=[\\s\"]*[=+@-])", "$1'");
    return text.matches("[\\w.:-]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
