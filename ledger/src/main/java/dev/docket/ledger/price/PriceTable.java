package dev.docket.ledger.price;

import static java.util.Objects.requireNonNull;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole price table: the bundled one, or a user's. */
public final class PriceTable {
  public static final String SCHEMA = "docket/prices/v1";

  /** Dearer than all but a few special models, so that a guess does not let a cap be overrun. */
  static final String ASSUMED =
      """
      {"pattern": "*", "source": "assumed: the model is not in the price table",
       "input": "20", "cached_input": "5", "cache_write": "25", "cache_write_1h": "40", "output": "100",
       "web_searches": "35", "file_searches": "2.5", "audio_seconds": "0.3"}\
      """;

  private static final String FREE = "{\"input\": \"0\", \"output\": \"0\", \"source\": \"free\"}";

  /** A run records these before it starts, and need not read the table until its first call. */
  private static final String BUNDLED_AS_OF = "2026-12-21";

  private static final String BUNDLED_DIGEST =
      "259318ff7e4d27a3245bbbd7b487cc702e1cb7bb0c11376f05a07be0a898825d";

  private static final PriceTable BUNDLED = new PriceTable(null, "bundled");

  /** Null for the bundled table. */
  private final @Nullable Json given;

  private final String origin;
  private final Map<Integer, PriceFamily> parsed = new ConcurrentHashMap<>();

  /** Read once, by the first thread that needs it. */
  private static final class Bundled {
    static final Json DOCUMENT = resource("prices.json");
  }

  private PriceTable(@Nullable Json given, String origin) {
    this.given = given;
    this.origin = origin;
  }

  public static PriceTable bundled() {
    return BUNDLED;
  }

  /** Has the bundled table read on a thread of its own, so that it is there when it is needed. */
  public static void readAhead(Duration after) {
    Thread reader =
        new Thread(
            () -> {
              LockSupport.parkNanos(after.toNanos());
              BUNDLED.document();
            },
            "docket-prices");
    reader.setDaemon(true);
    reader.start();
  }

  static Json resource(String name) {
    try (InputStream in = requireNonNull(PriceTable.class.getResourceAsStream(name))) {
      return JsonReader.parse(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A user's table. With {@code "extends": "bundled"} its families go in front of the bundled ones.
   *
   * @throws BadInputException if anything in it is unusable
   */
  public static PriceTable load(Path file) {
    Json document;
    try {
      document = fractionsAsStrings(JsonReader.parse(UserFile.read(file)));
      Canonical.of(document);
    } catch (MalformedJsonException e) {
      throw new BadInputException(file + ": not valid JSON: " + e.reason());
    }
    if (!(document instanceof JsonObject object) || document.get("families").items().isEmpty()) {
      throw new BadInputException(
          file
              + ": a price table is an object with a list of \"families\"; `docket prices --json`"
              + " prints one");
    }
    PriceTable own = new PriceTable(document, file.toString());
    own.checkUnits();
    own.families();
    Json base = document.get("extends");
    if (!base.exists()) {
      return own;
    }
    if (!base.is("bundled")) {
      throw new BadInputException(file + ": \"extends\" can only be \"bundled\"");
    }
    PriceTable bundled = bundled();
    List<Json> both = Stream.concat(own.entries().stream(), bundled.entries().stream()).toList();
    object.put(
        "_meta",
        Json.object().putAll(bundled.document().get("_meta")).putAll(document.get("_meta")));
    return new PriceTable(
        object.without("extends").put("families", new Json.Array(both)), file.toString());
  }

  private static Json fractionsAsStrings(Json value) {
    if (value instanceof JsonObject object) {
      JsonObject copy = Json.object();
      object.forEach((name, member) -> copy.put(name, fractionsAsStrings(member)));
      return copy;
    } else if (value instanceof Json.Array array) {
      return Json.array(array.values(), PriceTable::fractionsAsStrings);
    }
    return value instanceof Json.Numeral numeral ? Json.of(numeral.spelling()) : value;
  }

  private void checkUnits() {
    Map.of("currency", "USD", "unit", "per_million_tokens")
        .forEach(
            (name, only) -> {
              if (!document().get("_meta").get(name).textOr(only).equalsIgnoreCase(only)) {
                throw new BadInputException(origin + ": _meta." + name + " must be " + only);
              }
            });
  }

  public Json document() {
    return given == null ? Bundled.DOCUMENT : given;
  }

  private List<Json> entries() {
    return document().get("families").items();
  }

  /** {@code bundled}, or the file that it was read from. */
  public String origin() {
    return origin;
  }

  public @Nullable String asOf() {
    return given == null ? BUNDLED_AS_OF : given.get("_meta").get("as_of").text();
  }

  /** Whether it says that it is over 90 days old. */
  public boolean isStale(LocalDate today) {
    String asOf = asOf();
    return asOf != null
        && asOf.matches("\\d{4}-\\d\\d.*")
        && asOf.compareTo(today.minusDays(90).toString()) < 0;
  }

  public String digest() {
    return given == null ? BUNDLED_DIGEST : Canonical.digest(given);
  }

  public List<PriceFamily> families() {
    return IntStream.range(0, entries().size()).mapToObj(this::family).toList();
  }

  /**
   * The prices of a model: by the first family that covers it, or else assumed.
   *
   * @param providers whose lists to look in, in order. A family that names none is in every list
   */
  public ModelPrices find(List<String> providers, String model) {
    List<String> stems = PriceFamily.stems(model);
    List<Json> families = entries();
    for (String provider : providers) {
      for (int i = 0; i < families.size(); i++) {
        if (families.get(i).get("provider").textOr(provider).equals(provider)
            && family(i).covers(model, stems)) {
          return new ModelPrices(Glob.quote(model), family(i), assumed());
        }
      }
    }
    return assumed();
  }

  /**
   * The prices that a run could have used for a model: its provider's own or, if that lists none,
   * any provider's, for the model or for one that it is a release of.
   */
  public List<ModelPrices> candidates(String provider, String model) {
    ModelPrices own = find(List.of(provider), model);
    if (!own.isAssumed()) {
      return List.of(own);
    }
    List<String> providers =
        entries().stream()
            .map(family -> family.get("provider").textOr(provider))
            .distinct()
            .toList();
    Stream<ModelPrices> others =
        PriceFamily.stems(model).stream()
            .limit(8)
            .flatMap(name -> providers.stream().map(other -> find(List.of(other), name)));
    return Stream.concat(others.filter(prices -> !prices.isAssumed()), Stream.of(own)).toList();
  }

  /** The prices of a model that costs nothing. */
  public static ModelPrices free(String model) {
    return new ModelPrices(Glob.quote(model), new PriceFamily(JsonReader.parse(FREE)), null);
  }

  private ModelPrices assumed() {
    ModelPrices builtIn = new ModelPrices("*", new PriceFamily(JsonReader.parse(ASSUMED)), null);
    List<Json> families = entries();
    for (int i = 0; i < families.size(); i++) {
      if (!families.get(i).get("provider").exists() && family(i).isFallback()) {
        return new ModelPrices("*", family(i), builtIn);
      }
    }
    return builtIn;
  }

  /** Parsed on first use, since a run needs a few of the bundled table's thousand. */
  private PriceFamily family(int index) {
    try {
      return parsed.computeIfAbsent(index, i -> new PriceFamily(entries().get(i)));
    } catch (BadInputException e) {
      String pattern = entries().get(index).get("pattern").textOr("*");
      throw new BadInputException(
          origin + ": family " + (index + 1) + " (" + pattern + "): " + e.getMessage());
    }
  }
}
