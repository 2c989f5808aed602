package dev.docket.verify.conformance;

import dev.docket.ledger.chain.PrivateFiles;
import dev.docket.ledger.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * How a verifier did on one vector.
 *
 * @param emitted the ids of the checks that it reported
 */
public record Trial(Vector vector, Grade grade, String detail, Set<String> emitted) {
  /** The ways to be wrong are kept apart, since they differ in how much they matter. */
  public enum Grade {
    CORRECT,
    /** It accepted what must be refused, though it claims to make the check. */
    WRONG_OK,
    /** It refused, but not by the rule that the vector names. */
    WRONG_CHECK,
    /** It refused what must be accepted, or did not keep to the exit codes. */
    WRONG_REFUSAL,
    /** It skips or lacks the check that the vector names. */
    NOT_JUDGED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * Runs every vector, each from a copy that lies alone, so that no ledger is found by accident.
   */
  public static List<Trial> all(List<Vector> vectors, Candidate candidate) throws IOException {
    Path folder = Files.createTempDirectory("docket-conformance-");
    try {
      List<Trial> trials = new ArrayList<>();
      for (Vector vector : vectors) {
        Path receipt =
            Files.write(folder.resolve("receipt.json"), Files.readAllBytes(vector.receipt()));
        trials.add(grade(vector, candidate.verify(receipt, vector.ledger(), vector.arguments())));
      }
      return trials;
    } finally {
      PrivateFiles.deleteTree(folder);
    }
  }

  private static Trial grade(Vector vector, Candidate.Answer answer) {
    Map<String, String> statuses = new LinkedHashMap<>();
    answer
        .checks()
        .forEach(
            check ->
                statuses.merge(
                    check.get("name").textOr(""),
                    check.get("status").textOr(""),
                    (a, b) -> a.equals("fail") ? a : b));
    String first =
        answer.checks().stream()
            .filter(check -> check.get("status").is("fail"))
            .findFirst()
            .map(check -> check.get("name").textOr(""))
            .orElse("no check");
    Json expected = vector.expected();
    String wanted = expected.get("check").text();
    Grade grade;
    if (answer.exit() != 0 && answer.exit() != 1) {
      grade = Grade.WRONG_REFUSAL;
    } else if (expected.get("accept").isTruthy()) {
      grade = answer.exit() == 0 ? Grade.CORRECT : Grade.WRONG_REFUSAL;
    } else if (wanted == null) {
      grade =
          answer.exit() == 0
              ? Grade.WRONG_OK
              : refusedUnread(expected.get("reject").or(expected.get("ledger_reject")), answer)
                  ? Grade.CORRECT
                  : Grade.WRONG_CHECK;
    } else if (answer.exit() == 0) {
      // With no report at all it has declared no gap; it has simply said yes.
      grade =
          !statuses.isEmpty() && statuses.getOrDefault(wanted, "skip").equals("skip")
              ? Grade.NOT_JUDGED
              : Grade.WRONG_OK;
    } else {
      grade = first.equals(wanted) ? Grade.CORRECT : Grade.WRONG_CHECK;
    }
    String due =
        expected.get("accept").isTruthy()
            ? "acceptance"
            : wanted == null ? "a refusal before any check" : wanted;
    return new Trial(
        vector,
        grade,
        "expected " + due + "; got exit " + answer.exit() + " with " + first + " failing",
        statuses.keySet());
  }

  private static boolean refusedUnread(Json refusal, Candidate.Answer answer) {
    String reason = answer.err().toLowerCase(Locale.ROOT);
    List<Json> words = refusal.get("reason_any_of").items();
    return answer.out().isBlank()
        && !reason.isBlank()
        && (words.isEmpty()
            || words.stream()
                .anyMatch(word -> reason.contains(word.textOr("").toLowerCase(Locale.ROOT))));
  }
}
