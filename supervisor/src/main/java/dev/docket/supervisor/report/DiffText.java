package dev.docket.supervisor.report;

import dev.docket.ledger.finding.Comparison;
import dev.docket.verify.Examined;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two runs side by side. */
public final class DiffText {
  private DiffText() {}

  public static Page of(Examined left, Examined right, Page page) {
    Stream.of(left.warning(), right.warning()).filter(Objects::nonNull).forEach(page::paragraph);
    Comparison comparison = new Comparison(left.receipt(), right.receipt());
    List<String> numbers =
        Stream.of(left, right)
            .map(run -> run.receipt().get("docket_number").textOr("?").replace(":", "") + ":")
            .toList();
    table(page, "Figure", numbers, comparison.totals());
    if (!comparison.models().isEmpty()) {
      table(page, "Cost by model", numbers, comparison.models());
    }
    List<String> changes = new ArrayList<>();
    comparison
        .lists()
        .forEach(
            (kind, lists) -> {
              for (String side : List.of("added", "removed")) {
                if (lists.get(side).isTruthy()) {
                  String names =
                      lists.get(side).items().stream()
                          .limit(25)
                          .map(name -> name.textOr(""))
                          .collect(Collectors.joining(", "));
                  changes.add(
                      kind
                          + " only in the "
                          + (side.equals("added") ? "second" : "first")
                          + " run: "
                          + names);
                }
              }
            });
    page.bullets(changes);
    return page;
  }

  private static void table(
      Page page, String subject, List<String> numbers, List<Comparison.Change> changes) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of(subject, numbers.get(0), numbers.get(1), "Change:")));
    for (Comparison.Change change : changes) {
      BigDecimal percent = change.percent();
      String moved =
          percent == null
              ? "new"
              : change.left().compareTo(change.right()) == 0
                  ? ""
                  : (percent.signum() >= 0 ? "+" : "") + percent + "%";
      rows.add(
          List.of(change.name(), change.spell(change.left()), change.spell(change.right()), moved));
    }
    page.table(rows);
  }
}
