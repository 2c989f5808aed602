package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a stated value departs from the true one. Numbers compare by value. */
final class Difference {
  private Difference() {}

  /**
   * The first difference in words, or null if there is none.
   *
   * @param witness what gave the true value, with its verb: "the ledger gives"
   */
  static @Nullable String between(String path, Json stated, Json actual, String witness) {
    if (stated.equals(actual)) {
      return null;
    }
    if (stated instanceof JsonObject left && actual instanceof JsonObject right) {
      SortedSet<String> names = new TreeSet<>();
      left.forEach((name, value) -> names.add(name));
      right.forEach((name, value) -> names.add(name));
      return first(
          names.stream()
              .map(name -> between(path + "." + name, left.get(name), right.get(name), witness)));
    }
    if (stated instanceof Json.Array
        && actual instanceof Json.Array
        && stated.items().size() == actual.items().size()) {
      return first(
          IntStream.range(0, stated.items().size())
              .mapToObj(
                  i ->
                      between(
                          path + "[" + i + "]",
                          stated.items().get(i),
                          actual.items().get(i),
                          witness)));
    }
    boolean sameNumber =
        stated.text() == null && actual.text() == null && Verdicts.sameCount(stated, actual);
    return sameNumber
        ? null
        : path
            + " is "
            + Verdicts.show(stated)
            + ", but "
            + witness
            + " "
            + (actual.exists() ? Verdicts.show(actual) : "nothing");
  }

  static @Nullable String first(Stream<@Nullable String> differences) {
    return differences.filter(Objects::nonNull).findFirst().orElse(null);
  }
}
