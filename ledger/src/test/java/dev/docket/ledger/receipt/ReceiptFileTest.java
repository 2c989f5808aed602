package dev.docket.ledger.receipt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.MalformedJsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReceiptFileTest {
  private static final int ROWS = 100_000;
  private static final String END =
      ReceiptWriter.END_OF_ROWS + "\"proof_included\": false}, \"total\": 1}";

  @TempDir Path folder;

  private static String rows() {
    return IntStream.range(0, ROWS)
        .mapToObj(row -> "{\"seq\":" + row + "}")
        .collect(Collectors.joining(","));
  }

  private Json read(String text) throws IOException {
    assertThat(text.length()).isGreaterThan(ReceiptFile.LONG_BYTES);
    return ReceiptFile.read(
        Files.writeString(folder.resolve("receipt.json"), text),
        receipt -> {
          long seen = 0;
          try (ReceiptFile.Rows rows = receipt.rows()) {
            for (Json row = rows.next(); row != null; row = rows.next()) {
              assertThat(row.get("seq").longOr(-1)).isEqualTo(seen++);
            }
          }
          assertThat(seen).isEqualTo(ROWS);
          return receipt.summary();
        });
  }

  @Test
  void aLongReceiptGivesEveryRowInOrder() throws IOException {
    assertThat(read("{\"appendix\":{\"usage\":[" + rows() + END).get("total").longOr(0))
        .isEqualTo(1);
  }

  @Test
  void aMemberBeforeTheRowsIsNotMissed() throws IOException {
    assertThat(read("{\"early\":2,\"appendix\":{\"usage\":[" + rows() + END).get("early").longOr(0))
        .isEqualTo(2);
  }

  @Test
  void aSecondTotalOrABrokenRowIsRefused() {
    assertThatThrownBy(() -> read("{\"total\":0,\"appendix\":{\"usage\":[" + rows() + END))
        .isInstanceOf(MalformedJsonException.class)
        .hasMessageContaining("repeated");
    assertThatThrownBy(
            () -> read("{\"appendix\":{\"usage\":[" + rows() + ",{\"a\":1,\"a\":2}" + END))
        .isInstanceOf(MalformedJsonException.class)
        .hasMessageContaining("repeated");
  }
}
