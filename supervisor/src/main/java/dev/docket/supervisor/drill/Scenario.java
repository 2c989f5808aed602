package dev.docket.supervisor.drill;

import static java.util.Objects.requireNonNullElse;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One failure, and what the boundary must do about it.
 *
 * @param injected what is done to the run, in words
 */
public record Scenario(String name, String injected, Script script) {
  /** Plays the scenario, and notes on the stage what it expected. */
  @FunctionalInterface
  interface Script {
    void play(Stage stage) throws IOException;
  }

  /**
   * How a scenario went.
   *
   * @param skipped why it could not be played here, if it could not
   */
  public record Outcome(
      Scenario scenario, List<Finding> findings, @Nullable String skipped, Path receipt) {
    public boolean failed() {
      return findings.stream().anyMatch(finding -> !finding.held());
    }

    public String status() {
      return failed() ? "fail" : skipped != null ? "skip" : "pass";
    }

    /** Why it has that status. */
    public String reason() {
      return findings.stream()
          .filter(finding -> !finding.held())
          .findFirst()
          .map(Finding::toString)
          .orElse(requireNonNullElse(skipped, scenario.injected()));
    }

    public JsonObject toJson() {
      return Json.object()
          .put("checks", Json.array(findings, Finding::toJson))
          .put("detail", reason())
          .put("name", scenario.name())
          .put("status", status());
    }
  }

  /** Plays it in a folder of its own under the given one, and audits the record. */
  public Outcome play(Stage.Setting setting, Path parent) throws IOException {
    try (Stage stage = new Stage(setting, parent.resolve(name))) {
      List<Finding> findings = stage.findings();
      try {
        script.play(stage);
        findings.addAll(stage.audit());
      } catch (UnsupportedOperationException e) {
        return new Outcome(this, findings, e.getMessage(), stage.receiptFile());
      } catch (IOException | MalformedJsonException e) {
        findings.add(Finding.equal("the scenario runs to its end", "yes", e));
      }
      return new Outcome(this, findings, null, stage.receiptFile());
    }
  }
}
