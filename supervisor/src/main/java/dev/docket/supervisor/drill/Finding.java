package dev.docket.supervisor.drill;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;

/** One thing that a drill expected, and what it found. */
public record Finding(String what, String expected, String actual, boolean held) {
  static Finding equal(String what, Object expected, Object actual) {
    return new Finding(
        what,
        expected.toString(),
        actual.toString(),
        expected.toString().equals(actual.toString()));
  }

  static Finding between(String what, long least, long most, long actual) {
    String expected =
        least == most
            ? Long.toString(least)
            : most == Long.MAX_VALUE ? "at least " + least : least + " to " + most;
    return new Finding(what, expected, Long.toString(actual), actual >= least && actual <= most);
  }

  public JsonObject toJson() {
    return Json.object()
        .put("actual", actual)
        .put("expected", expected)
        .put("held", held)
        .put("what", what);
  }

  @Override
  public String toString() {
    return what + ": expected " + expected + ", found " + actual;
  }
}
