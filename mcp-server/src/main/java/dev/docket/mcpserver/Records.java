package dev.docket.mcpserver;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import dev.docket.ledger.text.BadInputException;
import dev.docket.verify.Examined;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The finished runs in Docket's directories. No argument becomes a path, and no link leads out. */
public final class Records {
  private final List<DocketDirectory> directories;

  public Records(List<DocketDirectory> directories) {
    this.directories = directories;
  }

  /** A run that has a receipt. The directory is a real path. */
  record Stored(DocketDirectory directory, Path receipt, long modified) {
    String number() {
      String name = String.valueOf(receipt.getFileName());
      return name.substring(0, name.length() - DocketDirectory.RECEIPT_SUFFIX.length());
    }

    /** The receipt without its rows. */
    Json summary() throws IOException {
      return ReceiptFile.summaryOf(receipt);
    }

    Examined examine() throws IOException {
      return Examined.of(receipt, (file, summary) -> ledger(summary));
    }

    @Nullable Path ledger(Json summary) throws IOException {
      String name = summary.get("session").get("id").textOr("") + DocketDirectory.LEDGER_SUFFIX;
      for (Path ledger : DocketDirectory.list(directory.runs(), DocketDirectory.LEDGER_SUFFIX)) {
        if (String.valueOf(ledger.getFileName()).equals(name) && isInside(directory, ledger)) {
          return ledger;
        }
      }
      return null;
    }
  }

  /** Every run, newest first. */
  List<Stored> all() throws IOException {
    Set<Stored> runs = new LinkedHashSet<>();
    for (DocketDirectory given : directories) {
      if (Files.isDirectory(given.root())) {
        DocketDirectory directory = new DocketDirectory(given.root().toRealPath());
        for (Path receipt :
            DocketDirectory.list(directory.receipts(), DocketDirectory.RECEIPT_SUFFIX)) {
          if (isInside(directory, receipt)) {
            runs.add(new Stored(directory, receipt, Files.getLastModifiedTime(receipt).toMillis()));
          }
        }
      }
    }
    return runs.stream().sorted(Comparator.comparingLong(Stored::modified).reversed()).toList();
  }

  /**
   * The run of a docket number, or the {@code latest}.
   *
   * @throws BadInputException if there is none
   */
  Stored find(String number) throws IOException {
    return all().stream()
        .filter(run -> number.equals("latest") || run.number().equalsIgnoreCase(number.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException("no such finished run; list_runs gives the docket numbers"));
  }

  private static boolean isInside(DocketDirectory directory, Path file) throws IOException {
    return file.toRealPath().startsWith(directory.root());
  }
}
