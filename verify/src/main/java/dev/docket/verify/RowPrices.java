package dev.docket.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.docket.ledger.event.ModelResponse;
import dev.docket.ledger.json.Integers;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.price.Bill;
import dev.docket.ledger.price.EmbeddedPrices;
import dev.docket.ledger.price.Item;
import dev.docket.ledger.price.Money;
import dev.docket.ledger.price.Rates;
import dev.docket.ledger.price.Usage;
import dev.docket.ledger.receipt.ReceiptFormat;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Prices rows and cache groups by the receipt's embedded table, under the rule of its tag. */
final class RowPrices {
  private static final int MOST_FAMILIES = 20_000;

  private final EmbeddedPrices prices = new EmbeddedPrices();
  private final boolean itemized;
  private final SortedSet<String> assumed = new TreeSet<>();
  private @Nullable String unusable;

  RowPrices(Json receipt) {
    itemized = receipt.get("format").is(ReceiptFormat.ITEMIZED);
    Json families = receipt.get("price_table").get("document").get("families");
    try {
      if (!(families instanceof Json.Array)) {
        throw new BadInputException("it has no list of families");
      }
      if (families.items().size() > MOST_FAMILIES) {
        throw new BadInputException("it has more than 20,000 families");
      }
      families.items().forEach(family -> prices.add(family, kinds()));
    } catch (BadInputException e) {
      unusable = "the price table is unusable: " + e.getMessage();
    }
  }

  /** Why nothing can be priced, if that is so. */
  @Nullable String unusable() {
    return unusable;
  }

  /** The kinds of usage that this tag prices. */
  List<Item> kinds() {
    return itemized ? Item.ALL : Item.BASIC;
  }

  /** The rates that this tag gives a row with this model and tariff. */
  Rates rates(String model, long tariff) {
    return (itemized ? prices.tariff(tariff) : prices.match(model)).rates();
  }

  /** The models that were priced by the fallback so far. */
  Set<String> assumed() {
    return assumed;
  }

  /**
   * The counts among an object's members that this tag prices.
   *
   * @throws BadInputException if a basic one is missing, or any is not an integer from 0 to 10^15
   */
  Usage usage(Json members) {
    Usage usage = Usage.NONE;
    for (Item item : kinds()) {
      Json stated = members.get(item.countName());
      if (stated.exists() || Item.BASIC.contains(item)) {
        Long count = stated instanceof Json.Numeral ? null : Integers.loose(stated);
        if (count == null || count < 0 || count > Usage.MOST) {
          throw new BadInputException(
              item.countName() + " is " + Verdicts.show(stated) + ", not a count");
        }
        usage = usage.with(item, count);
      }
    }
    return usage;
  }

  /**
   * The cost of a row, or what one hit of a cache group saves, to six places.
   *
   * @throws BadInputException if the table has no price for it
   */
  Money cost(Json members, Usage usage, boolean cacheHit) {
    String model = ModelResponse.modelOf(members);
    if (!itemized) {
      return note(model, prices.match(model), !cacheHit).cost(usage).rounded();
    }
    members.get("parts").items().forEach(this::usage);
    Bill bill = Bill.from(cacheHit ? usage.repeated() : usage, members);
    if (members.get("stated_cost_usd").exists()
        && (bill.stated() == null || Money.ZERO.exceeds(bill.stated()))) {
      throw new BadInputException("stated_cost_usd is not an amount");
    }
    boolean counts = !cacheHit && bill.stated() == null;
    note(model, fitting(model, bill.tariff()), counts);
    bill.parts().forEach(part -> note(part.model(), fitting(part.model(), part.tariff()), counts));
    return bill.cost(id -> prices.tariff(id).rates()).rounded();
  }

  private EmbeddedPrices.Family fitting(String model, long tariff) {
    EmbeddedPrices.Family family = prices.tariff(tariff);
    if (!Glob.anyMatches(family.globs(), model)) {
      throw new BadInputException("tariff " + tariff + " is not for the model " + model);
    }
    return family;
  }

  @CanIgnoreReturnValue
  private Rates note(String model, EmbeddedPrices.Family family, boolean counts) {
    if (counts && family.assumed()) {
      assumed.add(model);
    }
    return family.rates();
  }
}
