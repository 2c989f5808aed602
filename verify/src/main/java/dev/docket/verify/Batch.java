package dev.docket.verify;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.HeldFile;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.receipt.Series;
import dev.docket.ledger.text.BadInputException;
import dev.docket.ledger.text.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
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
    SortedSet<Path> receipts = receiptsUnder(folder);
    if (receipts.isEmpty()) {
      throw new BadInputException(
          "there is no *" + DocketDirectory.RECEIPT_SUFFIX + " under " + folder);
    }
    Map<Path, Report> segments = new LinkedHashMap<>();
    Set<Path> folders =
        receipts.stream().map(receipt -> receipt.resolveSibling("")).collect(Collectors.toSet());
    for (Path receipt : receipts) {
      if (!isCopyOfLatest(receipt, folders)) {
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

  private static SortedSet<Path> receiptsUnder(Path folder) throws IOException {
    SortedSet<Path> receipts = new TreeSet<>();
    Files.walkFileTree(
        folder.resolve("."),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.toString().endsWith(DocketDirectory.RECEIPT_SUFFIX)) {
              receipts.add(file.normalize());
            }
            return FileVisitResult.CONTINUE;
          }

          /** A run in progress renames its drafts while they are being listed. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            return e instanceof NoSuchFileException
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(file, e);
          }
        });
    return receipts;
  }

  /**
   * Whether this only repeats a receipt in one of the listed folders. A run in progress may replace
   * or remove the copy at any moment, so it is the copy itself that names its original.
   */
  private static boolean isCopyOfLatest(Path receipt, Set<Path> folders) {
    DocketDirectory directory = new DocketDirectory(receipt.resolveSibling(""));
    if (!receipt.equals(directory.latestReceipt()) || !folders.contains(directory.receipts())) {
      return false;
    }
    try (HeldFile copy = HeldFile.open(receipt)) {
      String number = ReceiptFile.glance(copy).get("docket_number").textOr("");
      Path original = directory.receipt(number.replaceAll("[^\\w-]", ""));
      return Files.isRegularFile(original)
          && Sha256.hex(original).equals(Sha256.hex(copy.stream()));
    } catch (IOException | UncheckedIOException | MalformedJsonException e) {
      return Files.notExists(receipt, LinkOption.NOFOLLOW_LINKS);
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
