package dev.docket.ledger.receipt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.MalformedJsonException;
import dev.docket.ledger.json.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReceiptFileTest {
  private static final int ROWS = 100_000;
  private static final String START = OwnLayout.START_OF_ROWS;
  private static final String END = OwnLayout.END_OF_ROWS + "false}, \"total\": 1}";

  @TempDir Path folder;
  private int attempts;

  private static String rows(String separator) {
    return IntStream.range(0, ROWS)
        .mapToObj(row -> "{\"seq\":" + row + "}")
        .collect(Collectors.joining(separator));
  }

  private static List<Json> all(ReceiptFile receipt) {
    List<Json> all = new ArrayList<>();
    try (ReceiptFile.Rows rows = receipt.rows()) {
      for (Json row = rows.next(); row != null; row = rows.next()) {
        all.add(row);
      }
    }
    return all;
  }

  /** The document as it is put together from its summary and its rows. */
  private Json read(String text) throws IOException {
    assertThat(text.length()).isGreaterThan(ReceiptFile.LONG_BYTES);
    return ReceiptFile.read(
        Files.writeString(folder.resolve("receipt.json"), text),
        receipt -> {
          attempts++;
          Json appendix =
              Json.object()
                  .putAll(receipt.summary().get("appendix"))
                  .put("usage", new Json.Array(all(receipt)));
          return Json.object().putAll(receipt.summary()).put("appendix", appendix);
        });
  }

  @Test
  void aLongReceiptOfOursIsReadOnce() throws IOException {
    String text = START + rows(",\n") + ",\n{\"model\":\"modèle\"}" + END;

    assertThat(read(text).equals(JsonReader.parse(text))).isTrue();
    assertThat(attempts).isEqualTo(1);
  }

  @Test
  void aGlanceAtOurLayoutReadsNoRow() throws IOException {
    Path file = Files.writeString(folder.resolve("receipt.json"), START + "no rows at all" + END);

    assertThat(ReceiptFile.glance(file).get("total")).isEqualTo(Json.of(1));
  }

  @Test
  void workThatReadsNoRowIsNotTrustedToHaveSeenTheWholeDocument() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("receipt.json"), START + rows(",\n") + "],\"hidden\":[2" + END);

    assertThat(ReceiptFile.read(file, ReceiptFile::summary).get("appendix").get("hidden").exists())
        .isTrue();
  }

  static Stream<String> lookalikes() {
    String rows = rows(",\n");
    return Stream.of(
        START + rows(",") + END,
        START + rows("\n,") + END,
        START + rows.replace("}", ",\n\"a\":[1,\n2]}") + END,
        "{\"early\":2," + START.substring(1) + rows + END,
        START + "1],\"hidden\":[" + rows + END,
        START + rows + "],\"hidden\":[2" + END,
        START + rows + "]},\"early\":{\"hidden\":[2" + END);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("lookalikes")
  void whatOnlyLooksLikeOurLayoutIsReadAsPlainJson(String text) throws IOException {
    assertThat(read(text).equals(JsonReader.parse(text))).isTrue();
  }

  static Stream<String> malformed() {
    String rows = rows(",\n");
    return Stream.of(
        "{\"total\":0," + START.substring(1) + rows + END,
        START + rows + ",\n{\"a\":1,\"a\":2}" + END,
        START + rows + ",\n" + END,
        START + rows + "," + END,
        START + ",\n" + rows + END,
        START + rows + "],[2" + END,
        START + rows + "]],[[2" + END,
        START + rows + ",\n" + "[".repeat(126) + "]".repeat(126) + END,
        START + rows + END + "{}");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("malformed")
  void whatIsNotOneDocumentIsRefused(String text) {
    assertThatThrownBy(() -> read(text)).isInstanceOf(MalformedJsonException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReceiptThatIsReplacedMidwayIsReadToItsEndAsItWas(boolean isLong) throws IOException {
    String text = START + (isLong ? rows(",\n") : "{\"seq\":0}") + END;
    Path latest = Files.writeString(folder.resolve("latest.json"), text);
    Path next = Files.writeString(folder.resolve("next.json"), START + "{\"seq\":-1}" + END);

    byte[] signed =
        ReceiptFile.read(
            latest,
            receipt -> {
              Files.move(next, latest, StandardCopyOption.ATOMIC_MOVE);
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              receipt.canonical(Json.object().putAll(receipt.summary()), bytes);
              return bytes.toByteArray();
            });

    assertThat(Sha256.hex(signed)).isEqualTo(Canonical.digest(JsonReader.parse(text)));
  }
}
