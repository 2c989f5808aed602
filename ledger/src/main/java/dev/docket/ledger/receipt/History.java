package dev.docket.ledger.receipt;

import dev.docket.ledger.chain.LedgerFile;
import dev.docket.ledger.chain.LedgerReader;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.price.Money;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs in a directory, as their receipts state them. Nothing here is verified. */
public final class History {
  /** What runs can be totalled by. */
  public enum Grouping {
    DAY,
    MODEL,
    LABEL
  }

  private History() {}

  /** One entry for each run, the oldest first, those with a damaged receipt or none included. */
  public static List<JsonObject> of(DocketDirectory directory) {
    List<JsonObject> runs =
        DocketDirectory.list(directory.receipts(), DocketDirectory.RECEIPT_SUFFIX).parallelStream()
            .map(History::entry)
            .collect(Collectors.toCollection(ArrayList::new));
    Set<String> receipted =
        runs.stream()
            .map(run -> run.get("session").textOr("") + DocketDirectory.LEDGER_SUFFIX)
            .collect(Collectors.toSet());
    Set<Json> numbers =
        runs.stream().map(run -> run.get("docket_number")).collect(Collectors.toSet());
    for (Path ledger : DocketDirectory.list(directory.runs(), DocketDirectory.LEDGER_SUFFIX)) {
      JsonObject unfinished =
          receipted.contains(ledger.getFileName().toString()) ? null : unfinished(ledger);
      if (unfinished != null && !numbers.contains(unfinished.get("docket_number"))) {
        runs.add(unfinished);
      }
    }
    runs.sort(Comparator.comparing(run -> run.get("time").textOr("")));
    return runs;
  }

  private static JsonObject entry(Path file) {
    JsonObject run =
        Json.object()
            .put(
                "docket_number",
                file.getFileName().toString().replace(DocketDirectory.RECEIPT_SUFFIX, ""));
    Json receipt;
    try {
      receipt = ReceiptFile.glance(file);
    } catch (IOException | UncheckedIOException | MalformedJsonException e) {
      receipt = Json.ABSENT;
    }
    Json totals = receipt.get("totals");
    if (Money.from(totals.get("cost_usd")) == null) {
      return run.put("outcome", "damaged receipt");
    }
    boolean quota = totals.get("cost_basis").textOr("").startsWith("quota");
    return figures(run, totals, quota)
        .put("label", receipt.get("label").text())
        .put(
            "models",
            Json.array(
                totals.get("by_model").items(),
                model ->
                    figures(
                        Json.object().put("model", ModelResponse.modelOf(model)), model, quota)))
        .put("outcome", outcome(receipt))
        .put(
            "run", Series.of(receipt).isRotated() ? Json.of(Series.of(receipt).run()) : Json.ABSENT)
        .put("segment", Series.of(receipt).place().get("number"))
        .put("session", receipt.get("session").get("id").text())
        .put("time", receipt.get("created_at").text());
  }

  private static JsonObject figures(JsonObject into, Json sums, boolean quota) {
    return into.put("calls", sums.get("calls").longOr(0))
        .put("cost_usd", quota ? null : Money.orZero(sums.get("cost_usd")).spelled())
        .put("tokens", sums.get("input_tokens").longOr(0) + sums.get("output_tokens").longOr(0));
  }

  /** How a run ended, in a few words. */
  public static String outcome(Json receipt) {
    Json session = receipt.get("session");
    if (session.get("recovered").isTrue()) {
      return "recovered";
    } else if (Series.of(receipt).continues()) {
      return "rotated";
    } else if (session.get("breached") instanceof Json.Text cap) {
      return "reached " + cap.value();
    }
    return session.get("interrupted").isTrue()
        ? "interrupted"
        : session.get("exit_code") instanceof Json.Whole code ? "exit " + code.value() : "ended";
  }

  private static @Nullable JsonObject unfinished(Path ledger) {
    try {
      Json first = LedgerReader.firstEvent(ledger);
      return Json.object()
          .put("docket_number", first.get("data").get("docket_number").text())
          .put("label", first.get("data").get("label").text())
          .put("outcome", LedgerFile.isLive(ledger) ? "running" : "no receipt")
          .put("time", first.get("ts").text());
    } catch (IOException | MalformedJsonException e) {
      return null;
    }
  }

  /** The totals of the runs that have figures, for each day, model or label. */
  public static List<JsonObject> totals(List<JsonObject> runs, Grouping grouping) {
    String name = grouping.name().toLowerCase(Locale.ROOT);
    Map<String, JsonObject> groups = new TreeMap<>();
    Set<List<Object>> counted = new HashSet<>();
    for (JsonObject run : runs.stream().filter(each -> each.get("calls").exists()).toList()) {
      for (Json part :
          grouping == Grouping.MODEL ? run.get("models").items() : List.<Json>of(run)) {
        String key =
            grouping == Grouping.DAY
                ? run.get("time").textOr("").replaceFirst("T.*", "")
                : part.get(name).textOr("");
        JsonObject group = groups.computeIfAbsent(key, first -> Json.object().put(name, key));
        boolean another = counted.add(List.of(key, run.get("run").or(run.get("docket_number"))));
        group
            .put("runs", group.get("runs").longOr(0) + (another ? 1 : 0))
            .put(
                "cost_usd",
                Money.orZero(group.get("cost_usd"))
                    .plus(Money.orZero(part.get("cost_usd")))
                    .spelled());
        Stream.of("calls", "tokens")
            .forEach(
                count -> group.put(count, group.get(count).longOr(0) + part.get(count).longOr(0)));
      }
    }
    return List.copyOf(groups.values());
  }
}
