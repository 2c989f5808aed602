package dev.docket.verify.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.verify.Report;
import dev.docket.verify.Trust;
import dev.docket.verify.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A verifier under test. */
@FunctionalInterface
public interface Candidate {
  /** Runs it on a receipt that lies alone in its folder. */
  Answer verify(Path receipt, @Nullable Path ledger, List<String> arguments) throws IOException;

  /** What it did. */
  record Answer(int exit, String out, String err) {
    /** The checks in its report; none if it printed no report. */
    List<Json> checks() {
      try {
        return JsonReader.parse(out).get("checks").items();
      } catch (MalformedJsonException e) {
        return List.of();
      }
    }
  }

  /** This program's own verifier. */
  static Candidate ours() {
    return (receipt, ledger, arguments) -> {
      Function<String, @Nullable String> value =
          flag -> arguments.contains(flag) ? arguments.get(arguments.indexOf(flag) + 1) : null;
      try {
        Report report =
            Verifier.verify(
                receipt,
                ledger,
                Trust.of(value.apply("--seal-key"), value.apply("--public-key"), null));
        return new Answer(report.ok() ? 0 : 1, JsonText.compact(report.toJson()), "");
      } catch (MalformedJsonException e) {
        return new Answer(1, "", e.reason());
      }
    };
  }

  /**
   * A program. No shell is involved: {@code {file}} in a word becomes the receipt's path, and
   * {@code {ledger_flag}} adds {@code --ledger} and its path as words of their own.
   */
  static Candidate program(List<String> words) {
    return (receipt, ledger, arguments) -> {
      List<String> command = new ArrayList<>();
      for (String word : words) {
        String plain = word.replace("{ledger_flag}", "").replace("{file}", receipt.toString());
        command.addAll(plain.isEmpty() ? List.of() : List.of(plain));
        command.addAll(
            word.contains("{ledger_flag}") && ledger != null
                ? List.of("--ledger", ledger.toString())
                : List.of());
      }
      command.addAll(arguments);
      Path out = receipt.resolveSibling("stdout");
      Path err = receipt.resolveSibling("stderr");
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      process.getOutputStream().close();
      boolean ended =
          process
              .onExit()
              .thenApply(done -> true)
              .completeOnTimeout(false, 60, TimeUnit.SECONDS)
              .join();
      process.destroyForcibly();
      return new Answer(
          ended ? process.exitValue() : -1,
          new String(Files.readAllBytes(out), UTF_8),
          new String(Files.readAllBytes(err), UTF_8));
    };
  }

  /** The words of a command line, which may be quoted. */
  static List<String> words(String commandLine) {
    return Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^\\s\"']++)++")
        .matcher(commandLine)
        .results()
        .map(word -> word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
        .toList();
  }
}
