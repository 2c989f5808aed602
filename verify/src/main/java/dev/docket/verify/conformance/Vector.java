package dev.docket.verify.conformance;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A receipt, and what a verifier must make of it.
 *
 * @param expected {@code accept}, {@code check}, {@code reject} or {@code ledger_reject}, and any
 *     {@code args}
 */
public record Vector(String name, Path receipt, @Nullable Path ledger, Json expected) {
  private static final String EXPECTED = ".expected.json";

  /**
   * The vectors under a folder: each {@code *.expected.json}, and each receipt in the folder itself
   * that has none, which must be accepted.
   *
   * @throws BadInputException if there are none, or an expectation is unusable
   */
  public static List<Vector> under(Path corpus) throws IOException {
    List<Vector> vectors = new ArrayList<>();
    try (Stream<Path> files = Files.walk(corpus)) {
      for (Path file : files.filter(path -> path.toString().endsWith(EXPECTED)).sorted().toList()) {
        vectors.add(of(corpus, file));
      }
    }
    for (Path file : DocketDirectory.list(corpus, ".json")) {
      if (vectors.stream().noneMatch(vector -> vector.receipt.equals(file))
          && UserFile.read(file).contains("\"docket_number\"")
          && read(file).get("format").exists()) {
        vectors.add(
            new Vector(
                file.getFileName().toString(), file, null, Json.object().put("accept", true)));
      }
    }
    if (vectors.isEmpty()) {
      throw new BadInputException("there is no *" + EXPECTED + " under " + corpus);
    }
    return vectors;
  }

  private static Vector of(Path corpus, Path file) {
    Json expected = read(file);
    if (Stream.of("accept", "check", "reject", "ledger_reject")
                .filter(member -> expected.get(member).isTruthy())
                .count()
            != 1
        || expected.get("vector").text() == null) {
      throw new BadInputException(
          file + " must name a vector, and exactly one of accept, check, reject and ledger_reject");
    }
    Path ledger =
        expected.get("ledger") instanceof Json.Text name ? file.resolveSibling(name.value()) : null;
    return new Vector(
        corpus.relativize(file).toString().replace(EXPECTED, ""),
        file.resolveSibling(expected.get("vector").textOr("")),
        ledger,
        expected);
  }

  private static Json read(Path file) {
    try {
      return JsonReader.parse(UserFile.read(file));
    } catch (MalformedJsonException e) {
      throw new BadInputException(file + ": not valid JSON: " + e.reason());
    }
  }

  /** Further arguments for the verifier, such as a key to require. */
  public List<String> arguments() {
    return expected.get("args").items().stream().map(argument -> argument.textOr("")).toList();
  }
}
