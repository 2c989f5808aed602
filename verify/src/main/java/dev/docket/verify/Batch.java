package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import dev.docket.ledger.text.UserFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Verifies every receipt under a folder. One that cannot be read fails by itself. */
public final class Batch {
  /**
   * One receipt's outcome.
   *
   * @param report null if the file was refused before any check
   * @param problem the first failure or the refusal; null if it verifies
   */
  public record Outcome(Path receipt, @Nullable Report report, @Nullable String problem) {
    public JsonObject toJson() {
      return (report == null ? Json.object().put("ok", false) : report.toJson())
          .put("path", receipt.toString())
          .put("problem", problem);
    }
  }

  private Batch() {}

  /**
   * Gives each outcome to the sink, in the order of the files' names, with the segments of rotated
   * runs last.
   *
   * @throws BadInputException if there is no receipt
   */
  public static void verify(Path folder, Trust trust, Consumer<Outcome> sink) throws IOException {
    List<Path> receipts;
    try (Stream<Path> files = Files.walk(folder.resolve("."))) {
      receipts =
          files
              .filter(file -> file.toString().endsWith(DocketDirectory.RECEIPT_SUFFIX))
              .map(Path::normalize)
              .sorted()
              .toList();
    }
    if (receipts.isEmpty()) {
      throw new BadInputException(
          "there is no *" + DocketDirectory.RECEIPT_SUFFIX + " under " + folder);
    }
    Map<Path, Report> segments = new LinkedHashMap<>();
    for (Path receipt : receipts) {
      if (!isCopyOfLatest(receipt)) {
        Outcome outcome = judge(receipt, trust);
        Report report = outcome.report();
        if (report != null && report.ok() && Series.of(report.receipt()).isRotated()) {
          segments.put(receipt, report);
        } else {
          sink.accept(outcome);
        }
      }
    }
    Succession succession = new Succession(List.copyOf(segments.values()));
    segments.forEach((receipt, report) -> sink.accept(outcome(receipt, succession.judge(report))));
  }

  private static Outcome outcome(Path receipt, Report report) {
    return new Outcome(
        receipt,
        report,
        report.failures().stream()
            .findFirst()
            .map(check -> check.name() + ": " + check.detail())
            .orElse(null));
  }

  private static boolean isCopyOfLatest(Path receipt) {
    try {
      DocketDirectory directory = new DocketDirectory(receipt.resolveSibling(""));
      return receipt.equals(directory.latestReceipt())
          && Files.mismatch(
                  receipt,
                  directory.receipt(
                      UserFile.read(directory.root().resolve("latest"))
                          .strip()
                          .replaceAll("[^\\w-]", "")))
              < 0;
    } catch (IOException | BadInputException e) {
      return false;
    }
  }

  private static Outcome judge(Path receipt, Trust trust) {
    try {
      return outcome(receipt, Verifier.verify(receipt, trust));
    } catch (MalformedJsonException e) {
      return new Outcome(receipt, null, Printable.shorten(e.reason(), 300));
    } catch (IOException e) {
      return new Outcome(receipt, null, BadInputException.cause(e));
    }
  }
}
