package dev.docket.ledger.price;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of thing that providers bill. Kinds nest: the count of a kind includes the counts of its
 * parts, and a part with no rate of its own costs what its parent does.
 */
public enum Item {
  INPUT("input", null),
  CACHED_INPUT("cached_input", INPUT),
  CACHED_AUDIO("cached_audio", CACHED_INPUT),
  CACHED_IMAGE("cached_image", CACHED_INPUT),
  CACHE_WRITE("cache_write", INPUT),
  CACHE_WRITE_1H("cache_write_1h", CACHE_WRITE),
  CACHE_WRITE_12H("cache_write_12h", CACHE_WRITE),
  INPUT_AUDIO("input_audio", INPUT),
  INPUT_IMAGE("input_image", INPUT),
  INPUT_VIDEO("input_video", INPUT),
  OUTPUT("output", null),
  REASONING("reasoning", OUTPUT),
  OUTPUT_AUDIO("output_audio", OUTPUT),
  OUTPUT_IMAGE("output_image", OUTPUT),
  OUTPUT_VIDEO("output_video", OUTPUT),
  WEB_SEARCH("web_searches"),
  FILE_SEARCH("file_searches"),
  AUDIO_SECOND("audio_seconds");

  /** Every kind, parents before their parts. */
  public static final List<Item> ALL = List.of(values());

  /** The three kinds that plain v1 knows. */
  public static final List<Item> BASIC = List.of(INPUT, CACHED_INPUT, OUTPUT);

  private final String rateName;
  private final String countName;
  private final @Nullable Item parent;

  Item(String name, @Nullable Item parent) {
    this.rateName = name;
    this.countName = name + "_tokens";
    this.parent = parent;
  }

  Item(String name) {
    this.rateName = name;
    this.countName = name;
    this.parent = null;
  }

  /** Its member in a price family: dollars per million tokens, or per thousand for a fee. */
  public String rateName() {
    return rateName;
  }

  /** Its member in a usage or a row. */
  public String countName() {
    return countName;
  }

  public @Nullable Item parent() {
    return parent;
  }

  /** Whether it is billed by the use rather than by the token. */
  public boolean isFee() {
    return rateName.equals(countName);
  }

  /** Whether it is the given kind or a part of it. */
  public boolean isWithin(Item whole) {
    return this == whole || (parent != null && parent.isWithin(whole));
  }

  @SuppressWarnings("EnumOrdinal") // Counts and rates are kept in arrays, one slot to a kind.
  int slot() {
    return ordinal();
  }
}
