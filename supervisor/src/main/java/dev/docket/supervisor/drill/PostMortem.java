package dev.docket.supervisor.drill;

import dev.docket.ledger.text.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A game day's write-up, in Markdown. */
public final class PostMortem {
  private PostMortem() {}

  public static String of(List<Scenario.Outcome> outcomes, Path folder) {
    List<String> failed =
        outcomes.stream()
            .filter(Scenario.Outcome::failed)
            .map(outcome -> outcome.scenario().name())
            .toList();
    StringBuilder text = new StringBuilder("# Game day post-mortem\n\n");
    text.append(
            failed.isEmpty()
                ? "No phase failed its audit."
                : "These phases failed their audit: " + String.join(", ", failed) + ".")
        .append('\n');
    for (Scenario.Outcome outcome : outcomes) {
      text.append("\n## ").append(outcome.scenario().name()).append(": ").append(outcome.status());
      text.append("\n\nInjected: ").append(outcome.scenario().injected());
      text.append("\n\nEvidence: `")
          .append(folder.toAbsolutePath().relativize(outcome.receipt()))
          .append("`\n\n| Check | Expected | Found | Held |\n| --- | --- | --- | --- |\n");
      for (Finding finding : outcome.findings()) {
        text.append(
            Stream.of(
                    finding.what(),
                    finding.expected(),
                    finding.actual(),
                    finding.held() ? "yes" : "NO")
                .map(PostMortem::cell)
                .collect(Collectors.joining(" | ", "| ", " |\n")));
      }
    }
    return text.toString();
  }

  private static String cell(String text) {
    return Printable.of(text).replaceAll("[\\\\|<`\\[*]", "\\\\$0");
  }
}
