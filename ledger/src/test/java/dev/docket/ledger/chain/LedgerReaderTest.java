package dev.docket.ledger.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.ledger.json.Canonical;
import dev.docket.ledger.json.Json;
import dev.docket.ledger.json.JsonObject;
import dev.docket.ledger.json.JsonReader;
import dev.docket.ledger.json.JsonText;
import dev.docket.ledger.json.Sha256;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerReaderTest {
  private static final List<String> VALUES =
      List.of(
          "0",
          "-0",
          "10",
          "-10",
          "9223372036854775807",
          "-9223372036854775808",
          "99999999999999999999",
          "1e2",
          "100.0",
          "true",
          "false",
          "null",
          "{}",
          "[]",
          "{ }",
          "[1,[2,{}]]",
          "[1, 2]",
          "\"\"",
          "\"a\"",
          "\"\\u0061\"",
          "\"\\/\"",
          "\"\\n\"",
          "\"\\u000a\"",
          "\"\\u001F\"",
          "\"é\"",
          "\"\u007f\"",
          "\",\\\"hash\\\":\"",
          "{\"a\":1,\"b\":2}",
          "{\"b\":1,\"a\":2}",
          "{\"hash\":\"x\"}",
          "{\"\\u0061\":1}");

  private static LedgerFacts read(String text) throws IOException {
    return LedgerReader.read(new ByteArrayInputStream(text.getBytes(UTF_8)), event -> {});
  }

  /** The lines of a sound ledger whose events hold notes of these lengths. */
  private static List<String> chain(int... lengths) {
    List<String> lines = new ArrayList<>();
    String prev = LedgerFacts.GENESIS;
    for (int length : lengths) {
      JsonObject event =
          Json.object()
              .put("data", Json.object().put("text", "x".repeat(length)))
              .put("prev", prev)
              .put("seq", lines.size())
              .put("ts", "t")
              .put("type", "note");
      prev = Canonical.digest(event);
      lines.add(JsonText.compact(event.put("hash", prev)) + "\n");
    }
    return lines;
  }

  @Property(seed = "4", tries = 20)
  void linesOfAnyLengthAreReadWholeAcrossBlocks(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String text =
        String.join(
            "", chain(random.ints(60, 0, 19).map(bits -> random.nextInt(1 << bits)).toArray()));

    LedgerFacts facts = read(text);

    assertThat(facts.broken()).isNull();
    assertThat(facts.events()).isEqualTo(60);
    assertThat(facts.firstWithStrayMember()).isEqualTo(-1);
    assertThat(facts.fileSha256()).isEqualTo(Sha256.hex(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"seq\":1|\"seq\":2|its seq is 2",
        "\"prev\":\"|\"prev\":\"0|its prev is not",
        "\"text\":\"|\"text\":\"0|its content does not match",
        "\"text\"|\"n\":0.5,\"text\"|has no canonical form"
      })
  void theFirstBreakIsNamedWithItsCause(String from, String to, String reason) throws IOException {
    List<String> lines = chain(1, 1, 1);
    lines.set(1, lines.get(1).replace(from, to));

    assertThat(String.valueOf(read(String.join("", lines)).broken())).contains("event #1", reason);
  }

  @Test
  void aLineThatIsNoEventIsNamedByItsNumberBlankLinesIncluded() {
    String text = String.join(" \t\r\n", chain(100_000, 100_000, 1)) + "[]\n";

    assertThatThrownBy(() -> read(text))
        .hasMessageContaining("line 6 of the ledger (event #3) is not an event");
  }

  @Test
  void aLineOverTheLimitIsRefusedByItsNumber() {
    String text = chain(100_000).get(0) + "x".repeat(LedgerReader.MAX_LINE_BYTES + 1);

    assertThatThrownBy(() -> read(text))
        .hasMessageContaining("line 2 of the ledger is longer than 16 MiB");
  }

  private static String any(Random random) {
    return VALUES.get(random.nextInt(VALUES.size()));
  }

  /** A plainly spelled line is hashed as it stands, and any other by way of its canonical form. */
  @Property(seed = "2", tries = 5000)
  void anEventsHashIsThatOfItsCanonicalFormHoweverItIsSpelled(@ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    List<String> members =
        new ArrayList<>(
            List.of(
                "\"data\":"
                    + (random.nextInt(4) == 0 ? any(random) : "{\"k\":" + any(random) + "}"),
                "\"hash\":" + (random.nextInt(4) == 0 ? any(random) : "\"ab\""),
                "\"prev\":\"cd\"",
                "\"seq\":" + List.of("0", "0", "0", "-0", "0.0", "\"0\"").get(random.nextInt(6)),
                "\"ts\":\"t\"",
                "\"type\":" + (random.nextInt(4) == 0 ? any(random) : "\"note\"")));
    switch (random.nextInt(12)) {
      case 0 -> Collections.shuffle(members, random);
      case 1 -> members.remove(random.nextInt(2));
      case 2 -> members.set(1, "\"hidden\":1");
      case 3 -> members.add("\"x\":1");
      default -> {}
    }
    String line = "{" + String.join(",", members) + "}" + (random.nextInt(12) == 0 ? "\r\n" : "\n");
    List<Entry> read = new ArrayList<>();

    LedgerFacts facts =
        LedgerReader.read(new ByteArrayInputStream(line.getBytes(UTF_8)), read::add);

    JsonObject event = (JsonObject) JsonReader.parse(line);
    Json hashed =
        event
            .without("hash", "hidden", "x")
            .put("seq", 0)
            .put("data", event.get("data").isTruthy() ? event.get("data") : Json.object());
    assertThat(facts.head()).as(line).isEqualTo(Canonical.digest(hashed));
    assertThat(read).singleElement().extracting(Entry::data).isEqualTo(hashed.get("data"));
  }
}
