package dev.docket.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.ledger.receipt.DocketDirectory;
import dev.docket.ledger.receipt.ReceiptFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchTest {
  @TempDir Path root;
  private DocketDirectory directory;
  private Path original;

  @BeforeEach
  void keepOneRun() throws IOException {
    directory = new DocketDirectory(root);
    directory.prepare();
    original =
        Files.copy(
            VerifierTest.RECEIPT,
            directory.receipt(
                ReceiptFile.summaryOf(VerifierTest.RECEIPT).get("docket_number").text()));
    Files.copy(VerifierTest.LEDGER, directory.ledger("renamed"));
    Files.writeString(directory.ledger("unrelated"), "");
    Files.copy(original, directory.latestReceipt());
  }

  private Map<Path, Boolean> verified() throws IOException {
    Map<Path, Boolean> outcomes = new HashMap<>();
    Batch.verify(
        root,
        Trust.NOTHING,
        outcome ->
            outcomes.put(
                outcome.receipt(), outcome.problem() == null && outcome.report().ledger() != null));
    return outcomes;
  }

  @Test
  void theLatestCopyIsLeftOutWhileItsNumberIsStillAnEarlierRuns() throws IOException {
    Files.writeString(root.resolve("latest"), "DKT-20270101-000000\n");

    assertThat(verified()).isEqualTo(Map.of(original, true));
  }

  @Test
  void aLatestReceiptThatWasEditedFailsByItself() throws IOException {
    Files.writeString(
        directory.latestReceipt(), Files.readString(original).replace("0.256750", "0.056750"));

    assertThat(verified()).isEqualTo(Map.of(original, true, directory.latestReceipt(), false));
  }

  @Test
  void aLatestReceiptThatIsNoJsonFailsByItself() throws IOException {
    Files.writeString(directory.latestReceipt(), "{");

    assertThat(verified()).isEqualTo(Map.of(original, true, directory.latestReceipt(), false));
  }

  @Test
  void aLatestReceiptWithNoOriginalIsVerified() throws IOException {
    Files.delete(original);

    assertThat(verified()).isEqualTo(Map.of(directory.latestReceipt(), true));
  }

  @Test
  void anEditedLedgerIsStillFoundAndFailsItsReceipt() throws IOException {
    Files.writeString(
        directory.ledger("renamed"),
        Files.readString(VerifierTest.LEDGER).replace("10060", "10061"));

    Report report = Verifier.verify(original, Trust.NOTHING);

    assertThat(report.ledger()).isEqualTo(directory.ledger("renamed"));
    assertThat(report.failures().get(0).name()).isEqualTo("ledger-chain");
  }
}
