package dev.docket.ledger.receipt;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.EmbeddedPrices;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.PriceTable;
import dev.docket.ledger.price.Rates;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The tariffs that a ledger recorded: which were used, and whether plain v1 can express them. */
final class Tariffs {
  private final SortedMap<Long, Json> recorded = new TreeMap<>();
  private final EmbeddedPrices prices = new EmbeddedPrices();
  private final Set<Use> uses = new HashSet<>();
  private final SortedSet<String> assumed = new TreeSet<>(JsonObject.CODE_POINT_ORDER);
  private Json table = Json.ABSENT;
  private boolean itemized;

  private record Use(String model, long tariff) {}

  void table(Json applied) {
    table = applied;
  }

  void record(Json family) {
    prices.add(family, Item.ALL);
    recorded.putIfAbsent(family.get("id").longOr(-1), family);
  }

  Rates rates(long id) {
    return prices.tariff(id).rates();
  }

  /** Notes that a row or a cache hit was priced at this cost. */
  void use(String model, Bill bill, Money cost) {
    EmbeddedPrices.Family family = use(model, bill.tariff(), bill);
    for (Bill.Part part : bill.parts()) {
      use(part.model(), part.tariff(), bill);
    }
    itemized =
        itemized
            || !bill.parts().isEmpty()
            || (bill.stated() != null && family.assumed())
            || !family.rates().cost(bill.usage().basic()).rounded().equals(cost);
  }

  @CanIgnoreReturnValue
  private EmbeddedPrices.Family use(String model, long tariff, Bill bill) {
    EmbeddedPrices.Family family = prices.tariff(tariff);
    uses.add(new Use(model, tariff));
    if (family.assumed() && bill.stated() == null) {
      assumed.add(model);
    }
    return family;
  }

  Json assumedModels() {
    return Json.strings(assumed);
  }

  /**
   * Plain v1 only if its own rule, matching by name, finds for each model the tariff that applied.
   */
  String format() {
    EmbeddedPrices byName = new EmbeddedPrices();
    used().forEach(family -> byName.add(family, Item.BASIC));
    boolean plain =
        !itemized && uses.stream().allMatch(use -> byName.match(use.model()).id() == use.tariff());
    return plain ? ReceiptFormat.V1 : ReceiptFormat.ITEMIZED;
  }

  JsonObject priceTable() {
    Json asOf = table.get("as_of").or(Json.NULL);
    JsonObject meta =
        Json.object()
            .put("as_of", asOf)
            .put("currency", "USD")
            .put("schema", PriceTable.SCHEMA)
            .put("table_digest", table.get("digest").or(Json.NULL))
            .put("table_origin", table.get("origin").or(Json.NULL))
            .put("unit", "per_million_tokens");
    JsonObject document =
        Json.object()
            .put("_meta", meta)
            .put("fallback_marker", "assumed")
            .put("families", new Json.Array(used()));
    return Json.object()
        .put("as_of", asOf)
        .put("digest", Canonical.digest(document))
        .put("document", document)
        .put("schema", PriceTable.SCHEMA);
  }

  private List<Json> used() {
    return uses.stream()
        .map(Use::tariff)
        .distinct()
        .sorted()
        .map(id -> requireNonNull(recorded.get(id)))
        .toList();
  }
}
