package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much of each kind a call used. Immutable; counts stay within what the format admits. */
public final class Usage {
  public static final long MOST = 1_000_000_000_000_000L;
  public static final Usage NONE = new Usage(new long[Item.ALL.size()]);

  private static final Map<String, Item> BY_COUNT_NAME = new HashMap<>();

  static {
    Item.ALL.forEach(item -> BY_COUNT_NAME.put(item.countName(), item));
  }

  private final long[] counts;

  private Usage(long[] counts) {
    this.counts = counts;
  }

  public static Usage of(long input, long cachedInput, long output) {
    long[] counts = NONE.counts.clone();
    counts[Item.INPUT.slot()] = bounded(input);
    counts[Item.CACHED_INPUT.slot()] = bounded(cachedInput);
    counts[Item.OUTPUT.slot()] = bounded(output);
    return new Usage(counts);
  }

  /** The counts among an object's members; one that is not an integer is taken as absent. */
  public static Usage from(Json members) {
    long[] counts = NONE.counts.clone();
    if (members instanceof JsonObject object) {
      for (int i = 0; i < object.size(); i++) {
        Item item = BY_COUNT_NAME.get(object.name(i));
        if (item != null) {
          counts[item.slot()] = bounded(object.value(i).longOr(0));
        }
      }
    }
    return new Usage(counts);
  }

  public long get(Item item) {
    return counts[item.slot()];
  }

  public long input() {
    return get(Item.INPUT);
  }

  public long output() {
    return get(Item.OUTPUT);
  }

  /** Input plus output, which is what a token cap counts. */
  public long tokens() {
    return input() + output();
  }

  public Usage with(Item item, long count) {
    if (get(item) == count) {
      return this;
    }
    long[] changed = counts.clone();
    changed[item.slot()] = bounded(count);
    return new Usage(changed);
  }

  public Usage plus(Usage other) {
    return combine(other, 1);
  }

  public Usage minus(Usage other) {
    return combine(other, -1);
  }

  /** The three counts that plain v1 knows. */
  public Usage basic() {
    return of(input(), get(Item.CACHED_INPUT), output());
  }

  /**
   * What the same call would use a second time: what it wrote to the provider's cache, it reads.
   */
  public Usage repeated() {
    return with(Item.CACHED_INPUT, get(Item.CACHED_INPUT) + get(Item.CACHE_WRITE))
        .with(Item.CACHE_WRITE, 0)
        .with(Item.CACHE_WRITE_1H, 0)
        .with(Item.CACHE_WRITE_12H, 0);
  }

  /** The count of each kind less the counts of its parts, which is what its own rate applies to. */
  long[] exclusive() {
    long[] own = counts.clone();
    for (Item item : Item.ALL) {
      Item parent = item.parent();
      if (parent != null) {
        own[parent.slot()] -= get(item);
      }
    }
    return own;
  }

  /** The three basic counts, and every other that is not zero. */
  public JsonObject toJson() {
    JsonObject json = Json.object();
    for (Item item : Item.ALL) {
      if (get(item) != 0
          || item == Item.INPUT
          || item == Item.CACHED_INPUT
          || item == Item.OUTPUT) {
        json.put(item.countName(), get(item));
      }
    }
    return json;
  }

  private Usage combine(Usage other, int sign) {
    long[] result = new long[counts.length];
    Arrays.setAll(result, i -> bounded(counts[i] + sign * other.counts[i]));
    return new Usage(result);
  }

  private static long bounded(long count) {
    return Math.max(0, Math.min(count, MOST));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Usage that && Arrays.equals(counts, that.counts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(counts);
  }

  @Override
  public String toString() {
    return toJson().toString();
  }
}
