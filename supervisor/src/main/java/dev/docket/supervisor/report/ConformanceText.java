package dev.docket.supervisor.report;

import dev.docket.ledger.json.Json;
import dev.docket.verify.Bundled;
import dev.docket.verify.conformance.Trial;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A conformance run, for a terminal.
 *
 * @param wrong whether the verifier got anything wrong
 * @param gaps whether it left anything unjudged
 */
public record ConformanceText(Lines lines, boolean wrong, boolean gaps) {
  public static ConformanceText ofGrades(List<Trial> trials) {
    Lines lines = new Lines();
    trials.stream()
        .filter(trial -> trial.grade() != Trial.Grade.CORRECT)
        .forEach(
            trial ->
                lines.format("%-13s %s: %s", trial.grade(), trial.vector().name(), trial.detail()));
    ToLongFunction<Trial.Grade> count =
        grade -> trials.stream().filter(trial -> trial.grade() == grade).count();
    lines.add(
        Stream.of(Trial.Grade.values())
            .map(grade -> count.applyAsLong(grade) + " " + grade)
            .collect(Collectors.joining(", ")));
    long gaps = count.applyAsLong(Trial.Grade.NOT_JUDGED);
    return new ConformanceText(
        lines, count.applyAsLong(Trial.Grade.CORRECT) + gaps < trials.size(), gaps > 0);
  }

  public static ConformanceText ofCapabilities(List<Trial> trials) {
    Set<String> unlisted =
        trials.stream()
            .flatMap(trial -> trial.emitted().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    Lines lines = new Lines();
    boolean gaps = false;
    for (Json check : Bundled.registry()) {
      boolean emitted = unlisted.remove(check.get("id").textOr(""));
      if (check.get("emitted").isTrue()) {
        lines.format("%-9s %s", emitted ? "emitted" : "missing", check.get("id").textOr(""));
        gaps |= !emitted;
      }
    }
    unlisted.forEach(id -> lines.format("%-9s %s", "unlisted", id));
    return new ConformanceText(lines, !unlisted.isEmpty(), gaps);
  }
}
