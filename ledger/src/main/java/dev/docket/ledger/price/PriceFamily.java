package dev.docket.ledger.price;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Glob;
import dev.docket.ledger.text.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One entry of a price table: the models that it covers, their rates and their limits. */
public final class PriceFamily {
  /** What providers append to a model's name for one release of it: a date, a version, a stage. */
  private static final Pattern RELEASE =
      Pattern.compile("(?:-?\\d\\d.*|[@:].*|-(?:latest|preview|exp|beta|v\\d).*)?");

  private static final List<String> MEMBERS =
      List.of(
          "pattern",
          "releases",
          "except",
          "provider",
          "source",
          "context_window",
          "max_output",
          "variants");
  private static final int MOST_VARIANTS = 63;

  private final List<Glob> names;
  private final List<Glob> releases;
  private final List<Glob> except;
  private final Json json;
  private final Rates rates;
  private final List<Variant> variants;

  PriceFamily(Json json) {
    this.json = json;
    checkMembers(json, MEMBERS);
    this.releases = globs("releases", "");
    this.names = globs("pattern", releases.isEmpty() ? "*" : "");
    this.except = globs("except", "");
    this.rates = Rates.from(json, Item.ALL).complete();
    this.variants = new ArrayList<>();
    for (Json variant : json.get("variants").items()) {
      checkMembers(variant, Variant.MEMBERS);
      variants.add(Variant.from(variant));
    }
    if (variants.size() > MOST_VARIANTS) {
      throw new BadInputException("there are more than " + MOST_VARIANTS + " variants");
    }
    count(json, "context_window", 0);
    count(json, "max_output", 0);
  }

  /** Other members are comments, but one that is a slip away from a price would lose that price. */
  private static void checkMembers(Json json, List<String> own) {
    if (!(json instanceof JsonObject object)) {
      throw new BadInputException("it is not an object");
    }
    object.forEach(
        (name, value) -> {
          if (own.contains(name)
              || Item.ALL.stream().anyMatch(item -> item.rateName().equals(name))) {
            return;
          }
          List<String> known =
              Stream.concat(own.stream(), Item.ALL.stream().map(Item::rateName)).toList();
          if (known.stream().anyMatch(valid -> Spelling.distance(name, valid) <= 2)) {
            throw new BadInputException("unknown member " + name + Spelling.suggest(name, known));
          }
        });
  }

  static long count(Json json, String name, long fallback) {
    if (json.get(name).exists() && json.get(name).longOr(-1) < 0) {
      throw new BadInputException(name + " must be a whole number of tokens");
    }
    return Math.min(json.get(name).longOr(fallback), Usage.MOST);
  }

  private List<Glob> globs(String member, String fallback) {
    if (json.get(member).exists() && json.get(member).text() == null) {
      throw new BadInputException(member + " must be a string of globs, such as \"gpt-5* / o3\"");
    }
    return Glob.split(json.get(member).textOr(fallback));
  }

  /** The family as its table states it. */
  public Json json() {
    return json;
  }

  /** Its rates at some moment, for a short call on the standard tier. */
  public Rates ratesAt(Instant at) {
    return new ModelPrices("", this, null).tariff(at, Service.STANDARD, 0).rates();
  }

  /** Each variant in words: its conditions, then what it changes. */
  public List<String> describeVariants() {
    List<String> described = new ArrayList<>();
    for (Variant variant : variants) {
      List<String> changes = new ArrayList<>();
      variant.rates().toJson().forEach((kind, rate) -> changes.add(kind + " " + rate.textOr("")));
      if (variant.times() != null) {
        changes.add("token rates times " + variant.times());
      }
      described.add(String.join(", ", variant.conditions()) + ": " + String.join(", ", changes));
    }
    return described;
  }

  boolean isFallback() {
    return names.stream().anyMatch(Glob::matchesEverything);
  }

  /** The shorter names of which a model's name could be a release, and the name itself. */
  static List<String> stems(String model) {
    Matcher release = RELEASE.matcher(model.toLowerCase(Locale.ROOT));
    int length = release.regionEnd();
    return IntStream.rangeClosed(1, Math.min(length, model.length()))
        .filter(cut -> release.region(cut, length).matches())
        .mapToObj(cut -> model.substring(0, cut))
        .toList();
  }

  boolean covers(String model, List<String> stems) {
    boolean named =
        names.stream().anyMatch(glob -> !glob.matchesEverything() && glob.matches(model));
    return (named || stems.stream().anyMatch(stem -> Glob.anyMatches(releases, stem)))
        && !Glob.anyMatches(except, model);
  }

  Rates rates() {
    return rates;
  }

  List<Variant> variants() {
    return variants;
  }
}
